import './edits.css';
import { t } from 'i18next';
import { Sparkles } from 'lucide-react';
import type { SymbolKey } from '../../core/schemas/scene';
import { useCommand } from '../app/commands';
import { ask } from '../assistant/actions';
import { Button } from '../ui/Button';
import { withEditsOn } from './with-edits-on';

/** Asks for an edit that tests a symbol. */
export function WriteTests({ symbol }: { symbol: SymbolKey }) {
  const title = t('edits:writeTests.title');
  const run = () => withEditsOn(() => ask(t('edits:writeTests.asked', { ...symbol })));
  useCommand({ id: 'edits.writeTests', title, menu: 'repository', run });
  return (
    <div className="write-tests line">
      <span className="mono ellipsis">{symbol.name}</span>
      <Button className="push" icon={Sparkles} onClick={run}>
        {title}
      </Button>
    </div>
  );
}
