import { useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import type { Span } from '@/lib/model/time';
import { instantAt, pan, zoomAround } from '@/lib/timeline/axis';
import type { Minutes } from '@/lib/timeline/view';
import { fractionAcross } from './drag-range';
import { FIRST_VIEWPORT } from './layout';
import type { ChangeViewport } from './use-day';

const ZOOM_PER_WHEEL_PIXEL = 1.004;
/** Marks are merged for the width rounded to this, so that resizing asks the server less often. */
const WIDTH_STEP = 50;

interface Track {
  frameRef: RefObject<HTMLDivElement | null>;
  trackRef: RefObject<HTMLDivElement | null>;
  pixels: number;
}

/** Measures the track, zooms it on Ctrl+wheel or a pinch, and pans it on a sideways wheel. */
export function useTrack(
  day: Span,
  shown: Span,
  onZoom: (zoom: Minutes | null) => void,
  changeViewport: ChangeViewport,
): Track {
  const frameRef = useRef<HTMLDivElement>(null);
  const trackRef = useRef<HTMLDivElement>(null);
  const [pixels, setPixels] = useState(FIRST_VIEWPORT.pixels);

  const onWheel = useEffectEvent((event: WheelEvent, track: Element) => {
    const sideways = event.shiftKey
      ? event.deltaX + event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      const anchor = instantAt(shown, fractionAcross(track, event.clientX));
      onZoom(zoomAround(shown, anchor, ZOOM_PER_WHEEL_PIXEL ** event.deltaY, day));
    } else if (sideways && shown !== day) onZoom(pan(shown, sideways / pixels, day));
    else return;
    event.preventDefault();
  });

  useLayoutEffect(() => {
    const [frame, track] = [frameRef.current!, trackRef.current!];
    const measure = (): void => {
      const steps = Math.max(Math.round(track.clientWidth / WIDTH_STEP), 1);
      setPixels(track.clientWidth || WIDTH_STEP);
      changeViewport({ pixels: steps * WIDTH_STEP });
    };
    // At once, so that the rows are drawn again and asked for only one time.
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(track);
    // React's own wheel listener is passive, and could not stop the browser zooming the page.
    const listener = (event: WheelEvent): void => onWheel(event, track);
    frame.addEventListener('wheel', listener, { passive: false });
    return () => {
      observer.disconnect();
      frame.removeEventListener('wheel', listener);
    };
  }, [changeViewport]);

  return { frameRef, trackRef, pixels };
}
