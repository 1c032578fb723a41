import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

function Field({ label, hint, id, children }: Labelled & { id: string; children: ReactNode }) {
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children}
      {hint && <p className="dim small">{hint}</p>}
    </div>
  );
}

export function TextField({
  label,
  hint,
  onValue,
  ...rest
}: Labelled & ComponentProps<'input'> & { onValue?(value: string): void }) {
  const id = useId();
  return (
    <Field label={label} hint={hint} id={id}>
      <input id={id} className="input" onChange={(event) => onValue?.(event.target.value)} {...rest} />
    </Field>
  );
}

interface SelectProps<Value> extends Labelled {
  value: Value;
  options: readonly { value: Value; label: string }[];
  onValue(value: Value): void;
}

export function SelectField<Value extends string>({
  label,
  hint,
  value,
  options,
  onValue,
}: SelectProps<Value>) {
  const id = useId();
  return (
    <Field label={label} hint={hint} id={id}>
      <select
        id={id}
        className="input"
        value={value}
        onChange={(event) => onValue(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Checkbox({
  label,
  hint,
  onValue,
  ...rest
}: Labelled & ComponentProps<'input'> & { onValue(checked: boolean): void }) {
  return (
    <div>
      <label className="line">
        <input type="checkbox" onChange={(event) => onValue(event.target.checked)} {...rest} />
        {label}
      </label>
      {hint && <p className="dim small">{hint}</p>}
    </div>
  );
}
