import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { PlanRoom } from '@/components/plan/room/plan-room';
import { requestWords } from '@/components/plan/request-words';
import { currentViewer } from '@/lib/server/access/viewer';
import { openPlan } from '@/lib/server/plans/api';

interface PlanPageProps {
  params: Promise<{ id: string }>;
}

export async function generateMetadata({ params }: PlanPageProps): Promise<Metadata> {
  const opened = await openPlan(await currentViewer(), (await params).id);
  const title = opened?.shown.ledger.plan.details.title;
  return title ? { title: (await requestWords('')).title(title) } : {};
}

export default async function PlanPage({ params }: PlanPageProps): Promise<ReactNode> {
  const viewer = await currentViewer();
  const { name, signedIn } = viewer;
  const { room, shown } = (await openPlan(viewer, (await params).id)) ?? notFound();
  await room.enter();
  const { id, createdAt, createdBy } = room.ledger.plan;
  return (
    <PlanRoom
      key={id}
      {...{ id, createdAt, createdBy, name, signedIn }}
      json={JSON.stringify(shown.updateSince(0))}
      watch={shown.watch()}
    />
  );
}
