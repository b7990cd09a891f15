import type { Messages } from 'next-intl';

/** Left to the sections whose layout is `AllMessages`. */
const ELSEWHERE = ['azkaban', 'dependencies', 'execution', 'followOn', 'scaffold', 'stepFacts'];
/** For the button that makes a plan, and the reasons in a run's panel. */
const OF_PLANS = ['make', 'problem', 'chain'];

function keeping(messages: object, wanted: (key: string) => boolean): object {
  return Object.fromEntries(Object.entries(messages).filter(([key]) => wanted(key)));
}

/** The messages that every page is sent, the home page among them. */
export function rootMessages(messages: Messages): Partial<Messages> {
  return {
    ...keeping(messages, (name) => !ELSEWHERE.includes(name)),
    plan: keeping(messages.plan, (key) => OF_PLANS.includes(key)) as Messages['plan'],
  };
}
