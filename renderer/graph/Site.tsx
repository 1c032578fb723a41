import { citationLabel } from '../../core/schemas/citation';
import type { SourceLine } from '../../core/schemas/scene';
import { visibleName } from '../ui/PathLabel';

/** A file's name and a line, such as `upload.ts:58`. */
export function Site({ path, line, className = 'push dim' }: SourceLine & { className?: string }) {
  return (
    <span className={`site ellipsis small ${className}`} title={`${visibleName(path)}:${line}`}>
      {visibleName(citationLabel({ path, startLine: line, endLine: line }))}
    </span>
  );
}
