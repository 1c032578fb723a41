import type { ReactNode } from 'react';
import { visibleName } from '../ui/PathLabel';
import { startReview } from './actions';
import { reviewIcons } from './StartReview';

interface ReviewButtonProps {
  title: string;
  target: Parameters<typeof startReview>[0];
  /** What follows the title. */
  children: ReactNode;
}

/** A line in a list of reviews, which opens its review. */
export function ReviewButton({ title, target, children }: ReviewButtonProps) {
  const Icon = reviewIcons[target.kind];
  return (
    <button type="button" className="line" title={visibleName(title)} onClick={() => startReview(target)}>
      <Icon className="dim" />
      <span className="ellipsis">{visibleName(title)}</span> {children}
    </button>
  );
}
