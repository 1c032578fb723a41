import './bridge';
import { QueryClientProvider } from '@tanstack/react-query';
import { cleanup, configure, render, screen, within } from '@testing-library/react';
import { userEvent } from '@testing-library/user-event';
import { type ComponentType, createElement } from 'react';
import { afterEach } from 'vitest';
import { useNotices } from '../../renderer/app/notices';
import { queryClientOf, refresh } from '../../renderer/app/queries';
import { connectWindow, currentApi } from '../../renderer/app/window-state';
import { DialogArea } from '../../renderer/ui/Dialog';
import { NoticeArea } from '../../renderer/ui/NoticeArea';
import type { TestRepository } from '../sandbox';
import { visit, waitForCalls } from './bridge';

configure({ asyncUtilTimeout: 20_000 });

afterEach(async () => {
  cleanup();
  await waitForCalls();
  useNotices.setState({ notices: [] });
});

/**
 * Draws components on a repository, with the page's dialogs and notices. There is no layout and no watcher: call
 * `refresh` where the watcher would report a change. The test file begins with `// @vitest-environment happy-dom`.
 */
export async function draw(project: TestRepository, ...components: ComponentType[]) {
  visit(project.root);
  await connectWindow();
  const client = queryClientOf(currentApi());
  const parts = [...components, DialogArea, NoticeArea].map((component) => createElement(component));
  render(createElement(QueryClientProvider, { client }, ...parts));
  return {
    refresh: () => refresh(client),
    async click(name: string | RegExp, place: HTMLElement = document.body) {
      await userEvent.click(await within(place).findByRole('button', { name }));
    },
    dialog: () => screen.findByRole('dialog'),
  };
}
