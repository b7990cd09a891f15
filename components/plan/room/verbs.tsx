import {
  CalendarPlus,
  Check,
  CirclePause,
  Ellipsis,
  Hand,
  LockOpen,
  MessageSquarePlus,
  Play,
  RotateCw,
  Send,
  SkipForward,
  Square,
  Undo2,
  UserRoundX,
  X,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import { useRoom, type Verb } from './room-context';

export const VERBS: { verb: Verb; Icon: LucideIcon; key?: string }[] = [
  { verb: 'tick', Icon: Check, key: 't' },
  { verb: 'release', Icon: LockOpen, key: 'r' },
  { verb: 'claim', Icon: Hand, key: 'c' },
  { verb: 'unclaim', Icon: UserRoundX, key: 'd' },
  { verb: 'skip', Icon: SkipForward, key: 's' },
  { verb: 'hold', Icon: CirclePause, key: 'h' },
  { verb: 'note', Icon: MessageSquarePlus, key: 'n' },
  { verb: 'undo', Icon: Undo2, key: 'u' },
  { verb: 'use-backfill', Icon: CalendarPlus },
  { verb: 'use-rerun', Icon: RotateCw },
  { verb: 'run', Icon: Play },
  { verb: 'cancel', Icon: Square },
  { verb: 'send-again', Icon: Send },
];

export function Key({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="rounded border bg-sunken px-1 font-sans text-xs text-muted">{children}</kbd>
  );
}

function useVerbs(ids: readonly string[]): typeof VERBS {
  const { targets } = useRoom();
  return VERBS.filter(({ verb }) => targets(verb, ids).length > 0);
}

/** A button for each thing that can be done to the steps. */
export function VerbButtons({ ids }: { ids: readonly string[] }): ReactNode {
  const { words, act } = useRoom();
  return useVerbs(ids).map(({ verb, Icon }) => (
    <Button key={verb} size="sm" onClick={() => act(verb, ids)}>
      <Icon aria-hidden />
      {words.t(`verb.${verb}`)}
    </Button>
  ));
}

function VerbItems({ ids }: { ids: readonly string[] }): ReactNode {
  const { words, act } = useRoom();
  return useVerbs(ids).map(({ verb, Icon, key }) => (
    <MenuItem key={verb} onSelect={() => act(verb, ids)}>
      <Icon aria-hidden />
      {words.t(`verb.${verb}`)}
      {key && (
        <span aria-hidden className="ml-auto pl-4 max-sm:hidden">
          <Key>{key}</Key>
        </span>
      )}
    </MenuItem>
  ));
}

export function VerbMenu({
  ids,
  label,
  tabIndex,
}: {
  ids: readonly string[];
  label: string;
  tabIndex: number;
}): ReactNode {
  const { live, rowOf } = useRoom();
  return (
    <Menu
      trigger={
        <Button
          variant="ghost"
          size="icon-sm"
          aria-label={label}
          tabIndex={tabIndex}
          disabled={!!live.data.details.closed || ids.every((id) => rowOf(id)?.readOnly)}
        >
          <Ellipsis aria-hidden />
        </Button>
      }
    >
      <VerbItems ids={ids} />
    </Menu>
  );
}

export function BulkBar(): ReactNode {
  const { selection, select, words } = useRoom();
  if (selection.size === 0) return null;
  const ids = [...selection];
  return (
    <section
      aria-label={words.t('bulk.label')}
      className="flex flex-wrap items-center gap-1.5 rounded-lg border bg-raised py-2 pr-3 pl-1.5 shadow-float"
    >
      <Button
        variant="ghost"
        size="icon-sm"
        aria-label={words.t('bulk.clear')}
        onClick={() => select(ids, false)}
      >
        <X aria-hidden />
      </Button>
      <span className="mr-2 font-medium tabular-nums">
        {words.t('bulk.count', { count: ids.length })}
      </span>
      <VerbButtons ids={ids} />
    </section>
  );
}
