import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** Shows a spinner in place of the icon, and takes no click. */
  busy?: boolean;
}

const drawnIcons = new WeakMap<LucideIcon, ReactElement>();

/** The same element each time, which React then skips. */
function drawn(Icon: LucideIcon): ReactElement {
  const element = drawnIcons.get(Icon) ?? <Icon />;
  drawnIcons.set(Icon, element);
  return element;
}

export function Button({
  variant = 'plain',
  icon,
  busy,
  className = '',
  disabled,
  children,
  ...rest
}: ButtonProps) {
  return (
    <button type="button" className={`button ${variant} ${className}`} disabled={disabled || busy} {...rest}>
      {busy ? <LoaderCircle className="spinner" /> : icon && drawn(icon)}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  className = '',
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button variant="quiet" className={`icon ${className}`} aria-label={label} title={label} {...rest} />
  );
}
