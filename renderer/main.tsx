import './app/zod-without-eval';
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './ui/theme.css';
import './ui/controls.css';
import { createRoot } from 'react-dom/client';
import { Refusal } from '../core/schemas/refusal';
import { restoreDrafts } from './app/recovery';
import { connectWindow } from './app/window-state';
import { Failure } from './ui/States';
import { App } from './window/App';

const root = createRoot(document.getElementById('root') ?? document.body);
connectWindow()
  .then(restoreDrafts)
  .then(
    () => root.render(<App />),
    (error) => root.render(<Failure error={Refusal.from(error)} onRetry={() => location.reload()} />),
  );
