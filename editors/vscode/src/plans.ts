import { commands, Disposable, EventEmitter, l10n, ThemeIcon, type TreeItem, window } from 'vscode';
import type { Result } from '../../../sdk';
import { addCommand, describeFailure } from './failures';
import { plain } from './plain';
import { runCommand } from './program';
import { withProgress } from './progress';
import type { Project } from './project';
import type { Projects } from './projects';
import { withoutOverlap } from './repeat';

type Plan = Result<'list_plans'>['plans'][number];

interface Row {
  project: Project;
  plan: Plan;
}

async function readWaiting(project: Project): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const { plans } of (await project.opening).pages('list_plans')) {
    const waiting = plans.filter(({ state }) => state === 'pending' || state === 'paused');
    rows.push(...waiting.map((plan) => ({ project, plan })));
  }
  return rows;
}

function itemOf(row: Row, namesProject: boolean): TreeItem {
  const { id, summary, state, commands: gitCommands } = row.plan;
  const isPaused = state === 'paused';
  return {
    id: `${row.project.root} ${id}`,
    label: summary,
    description: [namesProject && row.project.name, isPaused && l10n.t('paused')].filter(Boolean).join(' · '),
    tooltip: [summary, ...gitCommands].join('\n'),
    iconPath: new ThemeIcon(isPaused ? 'debug-pause' : 'checklist'),
    command: { title: l10n.t('Review in GitManager'), command: 'gitmanager.openPlan', arguments: [row] },
  };
}

async function openPlan({ project, plan }: Row): Promise<void> {
  try {
    await withProgress(l10n.t('Opening GitManager'), () => runCommand(project.root, 'plan', 'open', plan.id));
  } catch (error) {
    // A remote workspace has no display.
    const inTerminal = `gitmanager plan ${plan.state === 'paused' ? 'show' : 'approve'} ${plan.id}`;
    const cause = error instanceof Error ? error.message : error;
    throw new Error(`${cause} ${l10n.t('In a terminal, run: {0}', inTerminal)}`);
  }
}

async function announce(row: Row): Promise<void> {
  const message = l10n.t('A plan waits for your approval: {0}', row.plan.summary);
  if (await window.showInformationMessage(plain(message), l10n.t('Review in GitManager')))
    await commands.executeCommand('gitmanager.openPlan', row);
}

/** Lists the plans that wait for the user. They are approved in GitManager's window, and never here. */
export function showPlans(projects: Projects): Disposable {
  const changed = new EventEmitter<void>();
  const waiting = new WeakMap<Project, Row[]>();
  const failures = new WeakMap<Project, unknown>();
  const allRows = () => projects.all.flatMap((project) => waiting.get(project) ?? []);
  const view = window.createTreeView<Row>('gitmanager.plans', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: allRows,
      getTreeItem: (row) => itemOf(row, projects.all.length > 1),
    },
  });

  function draw(): void {
    const { length } = allRows();
    const failure = projects.all.map((project) => failures.get(project) ?? project.failure).find(Boolean);
    const isRead = projects.all.every((project) => waiting.has(project));
    const empty = isRead ? l10n.t('No plan waits for approval.') : l10n.t('Reading the plans…');
    view.message = failure ? describeFailure(failure) : length === 0 ? empty : undefined;
    view.badge =
      length > 0 ? { value: length, tooltip: l10n.t('Plans that wait for you: {0}', length) } : undefined;
    void commands.executeCommand('setContext', 'gitmanager.hasRepository', projects.all.length > 0);
    changed.fire();
  }

  function follow(project: Project): void {
    const read = withoutOverlap(async () => {
      try {
        const [known, rows] = [waiting.get(project), await readWaiting(project)];
        const isNew = ({ plan }: Row) => known?.every((row) => row.plan.id !== plan.id);
        // The user is already looking at what they began in GitManager.
        for (const row of rows.filter(isNew))
          if (row.plan.origin !== 'window' && row.plan.origin !== 'assistant') void announce(row);
        waiting.set(project, rows);
        failures.delete(project);
      } catch (error) {
        failures.set(project, error);
      }
      draw();
    });
    // A plan goes stale when what it was rehearsed on changes.
    project.onChange((areas) => (areas.has('plans') || waiting.get(project)?.length !== 0) && read());
    void read();
  }

  return Disposable.from(
    view,
    projects.onOpen(follow),
    projects.onListChange(draw),
    addCommand('openPlan', openPlan),
  );
}
