import '../core/schemas/zod-without-eval';
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './ui/theme.css';
import './ui/controls.css';
import './features';
import { createRoot } from 'react-dom/client';
import { Refusal } from '../core/schemas/refusal';
import { drawInTwoSteps } from './app/first-paint';
import { prefetch } from './app/queries';
import { restoreDrafts } from './app/recovery';
import { connectWindow } from './app/window-state';
import { showsAllBranches } from './history/scope';
import { Failure } from './ui/States';
import { App } from './window/App';

/** The page is drawn once it has the rows of Changes and History, so that its other reads do not slow those down. */
const longestWaitForRowsMs = 500;

async function prepare(): Promise<void> {
  const { repository } = await connectWindow();
  const reads = repository
    ? [
        prefetch('repository.status', undefined),
        prefetch('history.firstPage', { rev: showsAllBranches.get() ? null : 'HEAD' }),
      ]
    : [];
  const waited = new Promise((resolve) => setTimeout(resolve, longestWaitForRowsMs));
  await Promise.all([restoreDrafts(), Promise.race([Promise.all(reads), waited])]);
}

const root = createRoot(document.getElementById('root') ?? document.body);
prepare().then(
  () => drawInTwoSteps(() => root.render(<App />)),
  (error) => root.render(<Failure error={Refusal.from(error)} onRetry={() => location.reload()} />),
);
