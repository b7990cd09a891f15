import { clsx } from 'clsx';
import { Dialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';

interface ModalProps {
  title: ReactNode;
  description: ReactNode;
  /** Its width, and its distance from the top. */
  className: string;
  onClose(): void;
  children: ReactNode;
}

/** Open while it is rendered. Closing it returns the focus. */
export function Modal({ title, description, className, onClose, children }: ModalProps): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-black/30" />
        <Dialog.Content
          onCloseAutoFocus={() => opener?.focus({ preventScroll: true })}
          className={clsx(
            'fixed left-1/2 z-50 flex max-w-[calc(100vw-2rem)] -translate-x-1/2 flex-col rounded-lg border bg-raised p-4 shadow-float outline-none',
            className,
          )}
        >
          <Dialog.Title className="text-base font-semibold">{title}</Dialog.Title>
          <Dialog.Description className="text-muted">{description}</Dialog.Description>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
