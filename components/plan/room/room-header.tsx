import { Archive, ArchiveRestore, Download, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import { PageHeader } from '@/components/ui/page-header';
import type { Plan } from '@/lib/plan/room-types';
import { useRoom } from './room-context';

export function RoomHeader({
  signedIn,
  ...made
}: Pick<Plan, 'createdAt' | 'createdBy'> & { signedIn: boolean }): ReactNode {
  const { planId, live, outbox, words, rows } = useRoom();
  const { t } = words;
  const { title, scope, closed } = live.data.details;
  const { name } = outbox;
  return (
    <PageHeader title={words.title(title)} description={words.about(made, scope)}>
      {!signedIn && (
        <Button
          variant="ghost"
          aria-label={name ? t('header.rename', { name }) : undefined}
          onClick={() => outbox.setNaming(true)}
        >
          <UserRound aria-hidden />
          <span className="max-w-28 truncate">{name ?? t('header.name')}</span>
        </Button>
      )}
      <Menu
        trigger={
          <Button>
            <Download aria-hidden />
            {t('header.export')}
          </Button>
        }
      >
        {(['md', 'csv', 'xlsx'] as const).map((format) => (
          <MenuItem key={format} asChild>
            <a download href={`/api/v1/plans/${planId}/export?format=${format}`}>
              {t(`header.${format}`)}
            </a>
          </MenuItem>
        ))}
      </Menu>
      <Button
        disabled={rows.some((row) => row.readOnly)}
        onClick={() => outbox.send({ kind: closed ? 'reopen' : 'close' })}
      >
        {closed ? <ArchiveRestore aria-hidden /> : <Archive aria-hidden />}
        {t(closed ? 'header.reopen' : 'header.close')}
      </Button>
    </PageHeader>
  );
}
