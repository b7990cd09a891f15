/** The small warehouse that the scenario builds. Upstream workflows come first. */

export const SCHEDULE_ZONE = 'Asia/Shanghai';

export type TaskDesign = { name: string; disabled?: true; retries?: number } & (
  | { reads: string; writes: string }
  /** `workflow` or `workflow/task`; more than one make an OR group. */
  | { waitsFor: string[] }
  | { calls: string }
);

export interface WorkflowDesign {
  name: string;
  project: string;
  /** Its daily slot, in seconds after the scenario's first; absent when it has none at first. */
  slotOffset?: number;
  /** Scheduled in a zone where the date differs from the JVM's. */
  farZone?: true;
  /** Each runs after the one before it. */
  tasks: TaskDesign[];
}

const ODS = 'ods';
const DETAIL = '数仓明细';
const REPORTS = 'reports';

export function load(table: string): TaskDesign {
  return { name: 'load', reads: `src.${table}`, writes: `ods.${table}` };
}

export const WAREHOUSE: WorkflowDesign[] = [
  {
    name: 'ods_orders',
    project: ODS,
    slotOffset: 0,
    tasks: [
      { name: 'extract', reads: 'src.orders', writes: 'ods.orders_raw' },
      { name: 'load', reads: 'ods.orders_raw', writes: 'ods.orders' },
    ],
  },
  {
    name: 'ods_users',
    project: ODS,
    slotOffset: 0,
    tasks: [
      { name: 'legacy', reads: 'src.users', writes: 'ods.users_legacy', disabled: true },
      { ...load('users'), retries: 1 },
    ],
  },
  { name: 'ods_abroad', project: ODS, slotOffset: 0, farZone: true, tasks: [load('abroad')] },
  // Offline when its slot comes.
  { name: 'ods_refunds', project: ODS, slotOffset: 0, tasks: [load('refunds')] },
  // Only ever started by hand.
  { name: 'ods_partner', project: ODS, tasks: [load('partner')] },
  // Gets a slot just before the server goes down.
  { name: 'ods_stock', project: ODS, tasks: [load('stock')] },
  {
    name: 'dwd_orders',
    project: DETAIL,
    slotOffset: 20,
    tasks: [
      { name: 'wait', waitsFor: ['ods_orders'] },
      { name: 'build', reads: 'ods.orders', writes: 'dwd.orders' },
    ],
  },
  {
    name: 'dwd_order_log',
    project: DETAIL,
    slotOffset: 20,
    tasks: [
      { name: 'wait', waitsFor: ['ods_orders/extract'] },
      { name: 'build', reads: 'ods.orders_raw', writes: 'dwd.order_log' },
    ],
  },
  {
    name: 'dwd_activity',
    project: DETAIL,
    slotOffset: 20,
    tasks: [
      { name: 'wait', waitsFor: ['ods_orders', 'ods_users'] },
      { name: 'build', reads: 'ods.users', writes: 'dwd.activity' },
    ],
  },
  {
    // Trusts the clock instead of a DEPENDENT task, so it succeeds on missing input.
    name: 'dws_sales',
    project: DETAIL,
    slotOffset: 20,
    tasks: [{ name: 'build', reads: 'ods.orders', writes: 'dws.sales' }],
  },
  {
    name: 'ads_export',
    project: REPORTS,
    tasks: [{ name: 'export', reads: 'dws.sales', writes: 'ads.sales_report' }],
  },
  {
    name: 'ads_report',
    project: REPORTS,
    slotOffset: 30,
    tasks: [
      { name: 'wait', waitsFor: ['dws_sales'] },
      { name: 'publish', calls: 'ads_export' },
    ],
  },
  {
    name: 'ads_partner',
    project: REPORTS,
    slotOffset: 30,
    tasks: [
      { name: 'wait', waitsFor: ['ods_partner'] },
      { name: 'build', reads: 'ods.partner', writes: 'ads.partner' },
    ],
  },
];
