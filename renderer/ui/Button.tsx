import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** Shows a spinner in place of the icon, and takes no click. */
  busy?: boolean;
}

export function Button({
  variant = 'plain',
  icon: Icon,
  busy,
  className = '',
  disabled,
  children,
  ...rest
}: ButtonProps) {
  return (
    <button type="button" className={`button ${variant} ${className}`} disabled={disabled || busy} {...rest}>
      {busy ? <LoaderCircle className="spinner" /> : Icon && <Icon />}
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
