import { type PointerEvent, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type LineRun, sideText } from '../../core/schemas/diff';
import { ImagePreview, Picture } from '../editor/Picture';
import { Button } from '../ui/Button';
import { imageView } from './preferences';

interface ImageDiffProps {
  path: string;
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
}

function Swipe({ path, before, after }: { path: string; before: Uint8Array; after: Uint8Array }) {
  const { t } = useTranslation('diff');
  const [share, setShare] = useState(50);

  function drag({ buttons, clientX, currentTarget }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    if (buttons === 1) setShare(Math.round((100 * (clientX - left)) / width));
  }

  return (
    <div className="swipe">
      <div className="layers" onPointerDown={drag} onPointerMove={drag}>
        <div style={{ clipPath: `inset(0 ${100 - share}% 0 0)` }}>
          <Picture path={path} bytes={before} alt={t('before')} />
        </div>
        <div style={{ clipPath: `inset(0 0 0 ${share}%)` }}>
          <Picture path={path} bytes={after} alt={t('after')} />
        </div>
        <span className="edge" style={{ left: `${share}%` }} />
      </div>
      <div className="line dim small">
        {t('before')}
        <input
          type="range"
          aria-label={t('image.edge')}
          value={share}
          onChange={({ target }) => setShare(target.valueAsNumber)}
        />
        {t('after')}
      </div>
    </div>
  );
}

export function ImageDiff({ path, before, after }: ImageDiffProps) {
  const { t } = useTranslation('diff');
  const view = imageView.useValue();
  return (
    <div className="image-diff">
      {before && after && (
        <div className="line">
          {(['sideBySide', 'swipe'] as const).map((choice) => (
            <Button
              key={choice}
              variant="quiet"
              aria-pressed={choice === view}
              onClick={() => imageView.set(choice)}
            >
              {t(`image.${choice}`)}
            </Button>
          ))}
        </div>
      )}
      {before && after && view === 'swipe' ? (
        <Swipe path={path} before={before} after={after} />
      ) : (
        <div className="pair">
          {before && <ImagePreview path={path} bytes={before} label={t('before')} />}
          {after && <ImagePreview path={path} bytes={after} label={t('after')} />}
        </div>
      )}
    </div>
  );
}

/** Shows an SVG file's two versions as pictures, above its text diff. */
export function SvgDiff({ path, runs }: { path: string; runs: readonly LineRun[] }) {
  const [before, after] = useMemo(
    () =>
      [sideText(runs, 'before'), sideText(runs, 'after')].map((text) =>
        text ? new TextEncoder().encode(text) : undefined,
      ),
    [runs],
  );
  return <ImageDiff path={path} before={before} after={after} />;
}
