import pLimit from 'p-limit';
import { HOUR, MINUTE } from '../../model/time';
import { deadlinesToday } from '../../plan/deadlines';
import { addNotices } from '../../store/notices';
import { log } from '../log';
import { onPlanAdvance, onPlanReview } from '../plans/hooks';
import type { Room, Surroundings } from '../plans/room';
import { deadlineNotices, planNotices, type Notice } from './events';
import { deliverDue } from './outbox';
import type { Webhook } from './settings';
import { compose, type Voice } from './wording';

/** The chat services take twenty messages a minute, so what is due goes as one. */
const DELIVER_EVERY_MS = 5000;
const DEADLINES_EVERY = MINUTE;
/** A room that opens tells what a crash may have kept back, but not an old plan's history. */
const NEWS_FOR = HOUR;

/** Gathers events, and tells the webhook of each once, however many servers see it. */
export class Notifier {
  private readonly unstored = new Map<string, Notice>();
  private readonly heard = new WeakMap<Room, number>();
  private readonly inTurn = pLimit(1);
  private readonly stops: (() => void)[];
  private deadlinesAt = -Infinity;

  constructor(
    private readonly around: Surroundings,
    private readonly webhook: Webhook,
    private readonly voice: Pick<Voice, 'publicUrl' | 'mode'>,
  ) {
    const hear = (room: Room): void => this.hear(room);
    const timer = setInterval(() => {
      if (this.inTurn.activeCount === 0) void this.flush();
    }, DELIVER_EVERY_MS).unref();
    this.stops = [onPlanAdvance(hear), onPlanReview(hear), () => clearInterval(timer)];
  }

  stop(): Promise<void> {
    for (const stop of this.stops) stop();
    return this.flush();
  }

  /** Stores what has happened, and sends what is due. */
  flush(): Promise<void> {
    const { around, webhook } = this;
    const { store, monitor, now } = around;
    return this.inTurn(async () => {
      const snapshot = await monitor.snapshot();
      const { ready, fresh } = monitor.status();
      if (snapshot && ready && now() - this.deadlinesAt >= DEADLINES_EVERY) {
        this.deadlinesAt = now();
        this.keep(deadlineNotices(deadlinesToday(snapshot, fresh)));
      }
      const notices = [...this.unstored.values()];
      // The real clock, because a replayed one starts again.
      await addNotices(store, notices, Date.now());
      for (const { key } of notices) this.unstored.delete(key);
      const voice = { ...this.voice, language: webhook.language, zone: snapshot?.zone ?? 'UTC' };
      await deliverDue({ store, webhook, compose: (events) => compose(events, voice) }, Date.now());
    }).catch((error: Error) => log.error(`Cannot tell the webhook yet: ${error.message}`));
  }

  private hear(room: Room): void {
    const { ledger } = room;
    const since = this.heard.get(room) ?? 0;
    const oldest = this.around.now() - NEWS_FOR;
    this.heard.set(room, ledger.plan.revision);
    if ((ledger.log.at(-1)?.at ?? 0) < oldest) return;
    const entries = ledger.log.filter(({ revision, at }) => revision > since && at >= oldest);
    this.keep(planNotices(ledger, entries, room.watch()));
  }

  private keep(notices: Notice[]): void {
    for (const { key, event } of notices) {
      const scoped = `${this.around.monitor.sourceId} ${this.voice.mode} ${key}`;
      this.unstored.set(scoped, { key: scoped, event });
    }
  }
}
