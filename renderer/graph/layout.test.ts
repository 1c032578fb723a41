import { expect, test } from 'vitest';
import type { SceneNode } from '../../core/schemas/scene';
import { boxBeside, layOutScene } from './layout';

function laidOut(ids: string, ...pairs: string[]) {
  const nodes = [...ids].map((id): SceneNode => ({ id, label: id, topic: { kind: 'file', path: id } }));
  return layOutScene({ nodes, edges: pairs.map(([from = '', to = '']) => ({ from, to, weight: 1 })) });
}

test('boxes stay inside the drawing and off each other, with cycles and with nodes that have no edge', () => {
  const { boxes, arrows, width, height } = laidOut('abcdefghij', 'ab', 'bc', 'ca', 'ad', 'ba');
  expect(arrows).toHaveLength(5);
  for (const box of boxes) {
    expect(Math.min(box.x - box.width / 2, box.y - box.height / 2)).toBeGreaterThanOrEqual(0);
    expect(Math.max(box.x + box.width / 2 - width, box.y + box.height / 2 - height)).toBeLessThanOrEqual(0);
    const touching = boxes.filter(
      ({ x, y }) => Math.abs(x - box.x) < box.width && Math.abs(y - box.y) < box.height,
    );
    expect(touching).toEqual([box]);
  }
});

test('the arrow keys lead from a caller to its callee, and stop at the edge', () => {
  const { boxes } = laidOut('cba', 'ab', 'bc');
  const beside = (key: string) => boxes.map((box) => boxBeside(boxes, box, key)?.node.id);
  expect(beside('ArrowRight')).toEqual(['b', 'c', undefined]);
  expect(beside('ArrowLeft')).toEqual([undefined, 'a', 'b']);
});
