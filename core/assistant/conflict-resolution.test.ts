import { expect, test } from 'vitest';
import { findConflicts } from '../schemas/conflict-markers';
import { readResolution, resolutionQuestion } from './conflict-resolution';

const lines = ['start {', '<<<<<<< a', '  a {', '  }', '=======', '  b {', '  }', '>>>>>>> b', '  }', 'end'];

function atHand(masked = lines) {
  const [conflict] = findConflicts(lines);
  if (!conflict) throw new Error('No conflict');
  return { path: 'a', lines, masked, conflict, markerSize: 7, sides: { ours: 'a', theirs: 'b' } };
}

test.each([
  ['Both.\n```js\n  ab {\n  }\n```', ['  ab {', '  }']],
  ['Both.\r\n```\r\nstart {\r\n  ab {\r\n  }\r\n  }\r\nend\r\n```\r\n', ['  ab {', '  }']],
  ['```\n```\nBoth.', []],
])('reads %j, without the lines around the conflict', (reply, resolved) => {
  expect(readResolution(reply, atHand())).toEqual({ explanation: 'Both.', lines: resolved });
});

test.each(['I cannot tell.', '```\ncut short', '```\n<<<<<<< a\n```', '```\na\n```\nor\n```\nb\n```'])(
  'refuses %j',
  (reply) => {
    expect(() => readResolution(reply, atHand())).toThrow('no resolution');
  },
);

test('a secret is masked beside the conflict, and keeps a conflict that holds it from being sent', () => {
  expect(JSON.parse(resolutionQuestion(atHand(lines.with(0, 'masked')), '')).before).toBe('masked');
  expect(() => resolutionQuestion(atHand(lines.with(2, 'masked')), '')).toThrow('holds a secret');
});
