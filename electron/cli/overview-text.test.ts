import { expect, test } from 'vitest';
import { readOverview } from '../../core/overview/overview';
import { openRepository } from '../../core/settings/trust';
import { sandbox } from '../../testing/isolate';
import { overviewText } from './overview-text';

test("a terminal's overview gives each claim's place, and says what is not known yet", async () => {
  const project = sandbox.repository();
  project.commit('Add', {
    'go.mod': 'module example.test/pot\n',
    Makefile: 'SHELL := sh\ntest:\n\tgo test ./...\n',
    'pot.go': '// Package pot brews tea.\npackage pot\n\nfunc Brew() {}\n',
  });
  const repository = await openRepository(project.root);
  const early = overviewText(await readOverview(repository, { waitMs: 0 }));
  expect(early).toMatch(
    /test +make test +Makefile:2\n.*go vet \.\/\.\.\. +implied by go\.mod\n.*not known yet/s,
  );
  expect(overviewText(await readOverview(repository))).toMatch(
    /^project · library · 3 files\n.*function +Brew +pot\.go:4\n.*Test Author 1\n +Package pot brews tea\. \(pot\.go:1\)$/s,
  );
});
