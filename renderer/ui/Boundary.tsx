import { Component, type ReactNode, Suspense } from 'react';
import { Refusal } from '../../core/schemas/refusal';
import { Failure, Loading } from './States';

interface BoundaryProps {
  /** The failure is cleared when this changes. */
  resetOn?: unknown;
  children: ReactNode;
}

/** Keeps a fault in one pane from blanking the others and what is typed in them. */
export class Boundary extends Component<BoundaryProps, { failure: Refusal | null }> {
  override state: { failure: Refusal | null } = { failure: null };

  static getDerivedStateFromError(error: unknown) {
    return { failure: Refusal.from(error) };
  }

  override componentDidUpdate({ resetOn }: BoundaryProps) {
    if (this.state.failure && resetOn !== this.props.resetOn) this.setState({ failure: null });
  }

  override render() {
    const { failure } = this.state;
    if (failure) return <Failure error={failure} onRetry={() => this.setState({ failure: null })} />;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}
