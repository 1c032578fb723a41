import { useMemo } from 'react';
import { headingOf } from '../../../core/schemas/heading';
import { visibleName } from '../../ui/PathLabel';
import { type DiffLayout, hunkAround, linesIn } from './layout';

interface HunkHeadingProps {
  path: string;
  /** Every line of the new side. */
  texts: readonly string[];
  layout: DiffLayout;
  row: number;
}

/** The function, class or section that the hunk at a row changes. */
export function HunkHeading({ path, texts, layout, row }: HunkHeadingProps) {
  const heading = useMemo(() => {
    const changed = linesIn(layout, [hunkAround(layout, row)]).filter(({ change }) => change);
    return visibleName(
      headingOf(
        path,
        texts,
        changed.map(({ newNumber }) => newNumber),
      ).replaceAll('\t', ' '),
    );
  }, [path, texts, layout, row]);
  return (
    <span className="heading mono dim ellipsis" title={heading}>
      {heading}
    </span>
  );
}
