import '../core/schemas/zod-without-eval';
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './ui/theme.css';
import './ui/controls.css';
import './features';
import { createRoot } from 'react-dom/client';
import { Refusal } from '../core/schemas/refusal';
import { drawInTwoSteps } from './app/first-paint';
import { readAhead } from './app/queries';
import { restoreDrafts } from './app/recovery';
import { connectWindow } from './app/window-state';
import { showsAllBranches } from './history/scope';
import { Failure } from './ui/States';
import { App } from './window/App';

/** Drawing once with the rows is quicker than drawing twice, unless Git is still at work. */
const longestWaitForRowsMs = 60;

async function prepare(): Promise<void> {
  const { repository } = await connectWindow();
  const reads = repository
    ? [
        readAhead('repository.status', undefined),
        readAhead('history.firstPage', { rev: showsAllBranches.get() ? null : 'HEAD' }),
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
