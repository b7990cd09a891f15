'use client';

import { clsx } from 'clsx';
import { Check } from 'lucide-react';
import type { DropdownMenu as Radix } from 'radix-ui';
import { createContext, use, type ComponentProps, type ReactNode } from 'react';
import { loadFloating, Opener } from './opener';
import { FLOATING } from './popover';
import { useOnDemand } from './use-on-demand';

const Parts = createContext<typeof Radix | null>(null);

const ITEM =
  'flex min-h-8 cursor-pointer items-center gap-2 rounded px-2 outline-none select-none data-disabled:opacity-50 data-highlighted:bg-sunken [&_svg]:size-3.5 [&_svg]:shrink-0 [&_svg]:text-muted';

interface MenuProps {
  /** A button. */
  trigger: ReactNode;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'end', children }: MenuProps): ReactNode {
  const { loaded, ask, warm } = useOnDemand(loadFloating);
  if (!loaded) {
    return (
      <Opener
        aria-haspopup="menu"
        onOpen={ask}
        onNear={warm}
        onKeyDown={(event) => {
          if (event.key !== 'ArrowDown') return;
          event.preventDefault();
          ask();
        }}
      >
        {trigger}
      </Opener>
    );
  }
  const { DropdownMenu } = loaded;
  return (
    <DropdownMenu.Root modal={false} defaultOpen>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={clsx(FLOATING, 'min-w-40 p-1')}
        >
          <Parts value={DropdownMenu}>{children}</Parts>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuItem({ className, ...props }: ComponentProps<typeof Radix.Item>): ReactNode {
  const DropdownMenu = use(Parts)!;
  return <DropdownMenu.Item className={clsx(ITEM, className)} {...props} />;
}

interface MenuChoicesProps<T> {
  value: T;
  choices: { value: T; label: ReactNode }[];
  onChange(value: T): void;
}

export function MenuChoices<T extends string>({
  value,
  choices,
  onChange,
}: MenuChoicesProps<T>): ReactNode {
  const DropdownMenu = use(Parts)!;
  return (
    <DropdownMenu.RadioGroup value={value} onValueChange={(chosen) => onChange(chosen as T)}>
      {choices.map((choice) => (
        <DropdownMenu.RadioItem key={choice.value} value={choice.value} className={ITEM}>
          {choice.label}
          <DropdownMenu.ItemIndicator className="ml-auto">
            <Check aria-hidden />
          </DropdownMenu.ItemIndicator>
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}
