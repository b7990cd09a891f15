'use client';

import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { loadFloating, Opener } from './opener';
import { useOnDemand } from './use-on-demand';

export const FLOATING =
  'z-50 max-w-[calc(100vw-1rem)] rounded-lg border bg-raised shadow-float outline-none';

interface PopoverProps {
  /** For closing it from outside. Only its trigger opens it. */
  open?: boolean;
  onOpenChange?(open: boolean): void;
  /** A button. */
  trigger: ReactNode;
  /** Names the popover for screen readers. */
  label: string;
  align?: 'start' | 'center' | 'end';
  className?: string;
  children: ReactNode;
}

export function Popover({
  trigger,
  label,
  align = 'start',
  className,
  children,
  ...root
}: PopoverProps): ReactNode {
  const { loaded, ask, warm } = useOnDemand(loadFloating);
  if (!loaded) {
    const open = (): void => {
      root.onOpenChange?.(true);
      ask();
    };
    return (
      <Opener aria-haspopup="dialog" onOpen={open} onNear={warm}>
        {trigger}
      </Opener>
    );
  }
  const Radix = loaded.Popover;
  return (
    <Radix.Root defaultOpen {...root}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={clsx(FLOATING, className ?? 'w-72 p-3')}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
