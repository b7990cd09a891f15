import { Slot } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

export const loadFloating = (): Promise<typeof import('./floating')> => import('./floating');

interface OpenerProps extends ComponentProps<typeof Slot.Root> {
  onOpen(): void;
  /** The pointer or the keyboard has reached it. */
  onNear(): void;
}

/** Stands in for the trigger of a menu or popover that has never been opened. */
export function Opener({ onOpen, onNear, ...props }: OpenerProps): ReactNode {
  return (
    <Slot.Root
      aria-expanded={false}
      onClick={onOpen}
      onPointerEnter={onNear}
      onFocus={onNear}
      {...props}
    />
  );
}
