import { type RefObject, useEffect, useRef, useState } from 'react';
import type { CodeCursor } from '../../editor/cursor';
import { gutterButtons } from '../slots';
import type { FileEditors } from './file-editors';

interface HoveredGutterProps {
  editors: RefObject<FileEditors | null>;
  cursor: CodeCursor;
}

/** Draws the gutter's buttons beside the line under the pointer. They act on it, or on the selection that it is in. */
export function HoveredGutter({ editors, cursor }: HoveredGutterProps) {
  const element = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<ReturnType<FileEditors['rowAt']>>(null);

  useEffect(() => {
    const listening = new AbortController();
    const own = element.current;
    function follow(event: MouseEvent) {
      if (own?.contains(event.target as Node)) return;
      const found = event.buttons === 0 ? (editors.current?.rowAt(event) ?? null) : null;
      setHovered((last) => (last?.top === found?.top && last?.column === found?.column ? last : found));
    }
    own?.parentElement?.addEventListener('mousemove', follow, listening);
    own?.parentElement?.addEventListener('mouseleave', () => setHovered(null), listening);
    return () => listening.abort();
  }, [editors]);

  return (
    <div
      ref={element}
      className="diff-gutter"
      style={{ top: hovered?.top, left: hovered?.left }}
      onMouseDownCapture={(event) => {
        event.preventDefault();
        hovered?.column.pointAt(hovered.row);
      }}
    >
      {hovered && <gutterButtons.Outlet cursor={cursor} />}
    </div>
  );
}
