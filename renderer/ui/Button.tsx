import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** Shows a spinner in place of the icon, and takes no click. */
  busy?: boolean;
}

const iconElements = new WeakMap<LucideIcon, ReactElement>();

/** Returns the same element each time, so that React skips rendering it again. */
function iconElement(Icon: LucideIcon): ReactElement {
  const element = iconElements.get(Icon) ?? <Icon />;
  iconElements.set(Icon, element);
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
      {busy ? <LoaderCircle className="spinner" /> : icon && iconElement(icon)}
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
