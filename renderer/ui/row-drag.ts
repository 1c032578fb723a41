import { type DragEvent, useState } from 'react';

export type DropPlace = 'above' | 'onto' | 'below';

/** How a list's rows are dragged, and what can be dropped on them. */
export interface RowDrag {
  /** Returns the commits that dragging this row carries. */
  commitsAt?(index: number): string[];
  /** Lists the places at this row where the commits can be dropped. */
  placesAt(index: number, commits: readonly string[]): DropPlace[];
  onDrop(index: number, place: DropPlace, commits: readonly string[], event: DragEvent): void;
}

const commitsType = 'application/x-gitmanager-commits';

/** A page cannot read a drag's data until the drop, so they are kept here, for every list. */
let dragged: readonly string[] = [];

/** The places share the row's height equally. */
function placeUnder({ currentTarget, clientY }: DragEvent, places: readonly DropPlace[]) {
  const { top, height } = currentTarget.getBoundingClientRect();
  const index = Math.floor(((clientY - top) / height) * places.length);
  return places[Math.max(0, Math.min(places.length - 1, index))];
}

/** Returns the function that gives a row its properties for dragging. */
export function useRowDrag(drag: RowDrag | undefined) {
  const [over, setOver] = useState<{ index: number; place: DropPlace }>();
  return (index: number) => {
    if (!drag) return {};
    const placeOf = (event: DragEvent) =>
      event.dataTransfer.types.includes(commitsType)
        ? placeUnder(event, drag.placesAt(index, dragged))
        : undefined;
    function hover(event: DragEvent) {
      const place = placeOf(event);
      if (place) event.preventDefault();
      if (over?.index !== index || over.place !== place) setOver(place && { index, place });
    }
    return {
      draggable: drag.commitsAt !== undefined,
      'data-drop': over?.index === index ? over.place : undefined,
      onDragStart(event: DragEvent) {
        dragged = drag.commitsAt?.(index) ?? [];
        event.dataTransfer.setData(commitsType, dragged.join(' '));
      },
      onDragEnter: hover,
      onDragOver: hover,
      onDragLeave: () => setOver(undefined),
      onDrop(event: DragEvent) {
        const place = placeOf(event);
        setOver(undefined);
        if (place) drag.onDrop(index, place, dragged, event);
      },
    };
  };
}
