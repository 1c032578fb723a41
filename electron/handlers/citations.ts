import { writeFile } from 'node:fs/promises';
import { dialog } from 'electron';
import type { citationsChannels } from '../../core/api/citations';
import { findPermalinks } from '../../core/reader/citations/permalinks';
import type { Handlers } from './handler';

export const citationsHandlers: Handlers<typeof citationsChannels> = {
  'citation.permalinks': (uris, { repository, signal }) => findPermalinks(repository, uris, signal),
  async 'citation.saveAnswer'({ markdown, name }, { window }) {
    const { canceled, filePath } = await dialog.showSaveDialog(window.browserWindow, {
      defaultPath: name,
      filters: [{ name: 'Markdown', extensions: ['md'] }],
    });
    if (!canceled) await writeFile(filePath, markdown);
    return !canceled;
  },
};
