import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test, vi } from 'vitest';
import { findConflicts } from '../../core/schemas/conflict-markers';
import { ResultEditor } from './ResultEditor';

vi.mock('../app/window-state', () => ({ useWindowState: () => ({}), createRepositoryStore: () => {} }));
vi.mock('../editor/Editor', () => ({ Editor: () => null }));
vi.mock('react-i18next', () => ({ useTranslation: () => ({ t: (key: string) => key }) }));

test('no side can be taken before the editor has loaded, since the click would be lost', () => {
  const lines = ['<<<<<<< HEAD', 'ours', '=======', 'theirs', '>>>>>>> main'];
  const conflicts = findConflicts(lines, 7);
  const sides = { ours: 'ours', theirs: 'theirs' };
  const html = renderToStaticMarkup(
    createElement(ResultEditor, {
      path: 'a.txt',
      text: lines.join('\n'),
      conflicts,
      current: conflicts[0],
      names: sides,
      sides,
      file: { path: 'a.txt', lines, markerSize: 7, base: '', sides },
      onChange() {},
      onCursorLine() {},
    }),
  );
  expect(html).toContain('>position<');
  expect(html).not.toContain('<button');
});
