import { type ComponentProps, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { imageTypeOf } from '../../core/schemas/image';
import { formatBytes } from '../ui/bytes';
import './editor.css';

interface PictureProps {
  path: string;
  bytes: Uint8Array;
}

export function Picture({ path, bytes, alt, ...rest }: PictureProps & ComponentProps<'img'>) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const created = URL.createObjectURL(new Blob([bytes.slice()], { type: imageTypeOf(path) ?? '' }));
    setUrl(created);
    return () => URL.revokeObjectURL(created);
  }, [path, bytes]);
  return url && <img className="picture" src={url} alt={alt} draggable={false} {...rest} />;
}

/** An image with its dimensions and size under it. */
export function ImagePreview({ path, bytes, label }: PictureProps & { label?: string }) {
  const { t } = useTranslation('diff');
  const [dimensions, setDimensions] = useState('');
  return (
    <figure className="image-preview">
      <Picture
        path={path}
        bytes={bytes}
        alt={label ?? path}
        onLoad={({ currentTarget: image }) => setDimensions(`${image.naturalWidth} × ${image.naturalHeight}`)}
        onError={() => setDimensions(t('image.unreadable'))}
      />
      <figcaption className="dim small">
        {[label, dimensions, formatBytes(bytes.length)].filter(Boolean).join(' · ')}
      </figcaption>
    </figure>
  );
}
