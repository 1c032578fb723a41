import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { bridge } from '../app/api';
import { openRepository } from '../app/desktop';

/** Opens a folder that is dropped anywhere on the window. */
export function DropTarget() {
  const { t } = useTranslation('window');
  const [isOver, setIsOver] = useState(false);

  useEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setIsOver(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
      const [file] = event.type === 'drop' ? event.dataTransfer.files : [];
      const path = file && bridge.pathOf(file);
      if (path) openRepository(path);
    }
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return isOver && <div className="drop-target">{t('dropToOpen')}</div>;
}
