import type { SourceLine } from '../../core/schemas/scene';
import { useShortPath } from '../app/short-path';
import { visibleName } from '../ui/PathLabel';

/** A file's name and a line, such as `upload.ts:58`. Where room is short, the line is what stays. */
export function SourceLocation({ path, line, className = 'push dim' }: SourceLine & { className?: string }) {
  return (
    <span className={`source-location small ${className}`} title={`${visibleName(path)}:${line}`}>
      <span className="ellipsis">{visibleName(useShortPath(path))}</span>:{line}
    </span>
  );
}
