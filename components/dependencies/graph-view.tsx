'use client';

import {
  BaseEdge,
  Controls,
  Handle,
  MarkerType,
  Position,
  ReactFlow,
  type Edge as FlowEdge,
  type EdgeProps,
  type Node,
  type NodeProps,
} from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { clsx } from 'clsx';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { SIDES, type Side } from '@/lib/graph/pairs';
import type { Edge } from '@/lib/graph/types';
import { NODE_SIZE } from './node-size';

export type GraphNode = {
  id: string;
  position: { x: number; y: number };
  name: string;
  place: string;
  /** Null for the focus. */
  href: string | null;
  /** The neighbours not shown, and where to go to see more; null once the graph is full. */
  more: Record<Side, { count: number; href: string | null }>;
};

export type GraphLink = {
  upstream: string;
  downstream: string;
  kind: Edge['kind'];
  guessed?: true;
  path: string;
  /** Its evidence; null for a link to the table in focus, whose evidence is in the lists. */
  href: string | null;
  selected: boolean;
};

const DASHES: Record<Edge['kind'], string | undefined> = {
  declared: undefined,
  inferred: '5 4',
  manual: '1.5 3',
};
const MORE =
  'absolute -bottom-1.5 h-5 min-w-6 rounded-full border border-line-strong bg-raised px-1 text-center text-[11px] leading-[18px] tabular-nums';

// The lists under the graph are its keyboard equivalent, so nothing in it is a tab stop.
function NodeCard({ data }: NodeProps<Node<GraphNode>>): ReactNode {
  const t = useTranslations('dependencies.graph');
  const text = (
    <>
      <span className="block truncate font-medium">{data.name}</span>
      <span className="block truncate text-xs text-muted">{data.place}</span>
    </>
  );
  return (
    <div
      title={data.name}
      className={clsx(
        'pointer-events-auto relative size-full rounded-md border',
        data.href
          ? 'border-line-strong bg-raised hover:border-accent'
          : 'border-accent bg-accent-soft',
      )}
    >
      <Handle type="target" position={Position.Left} className="invisible" />
      <Handle type="source" position={Position.Right} className="invisible" />
      {data.href ? (
        <Link prefetch={false} tabIndex={-1} href={data.href} className="block px-4 py-0.5">
          {text}
        </Link>
      ) : (
        <div className="px-4 py-0.5">{text}</div>
      )}
      {SIDES.map((side) => {
        const { count, href } = data.more[side];
        if (count === 0) return null;
        const label = t(`more.${side}`, { count, name: data.name });
        const place =
          side === 'upstream' ? 'right-[calc(100%-0.625rem)]' : 'left-[calc(100%-0.625rem)]';
        return href ? (
          <Link
            key={side}
            prefetch={false}
            scroll={false}
            tabIndex={-1}
            href={href}
            title={label}
            aria-label={label}
            className={clsx(MORE, place, 'text-accent hover:border-accent')}
          >
            +{count}
          </Link>
        ) : (
          <span key={side} title={label} className={clsx(MORE, place, 'text-muted')}>
            +{count}
          </span>
        );
      })}
    </div>
  );
}

function LinkLine({
  data,
  markerEnd,
  sourceX,
  sourceY,
  targetX,
  targetY,
}: EdgeProps<FlowEdge<GraphLink>>): ReactNode {
  const t = useTranslations('dependencies.edge');
  const { path, kind, guessed, selected, href } = data!;
  return (
    <g
      className={clsx(
        selected ? 'text-accent' : 'text-faint',
        href ? 'cursor-pointer hover:text-accent' : 'cursor-grab',
      )}
    >
      <BaseEdge
        path={path}
        markerEnd={markerEnd}
        style={{
          stroke: 'currentColor',
          strokeWidth: selected ? 2.5 : 1.25,
          strokeDasharray: DASHES[kind],
        }}
      />
      {guessed && (
        <text
          x={(sourceX + targetX) / 2}
          y={(sourceY + targetY) / 2 - 6}
          textAnchor="middle"
          className="fill-warning text-[10px]"
        >
          {t('guessed')}
        </text>
      )}
    </g>
  );
}

const NODE_TYPES = { card: NodeCard };
const EDGE_TYPES = { line: LinkLine };
const ARROW = {
  type: MarkerType.ArrowClosed,
  color: 'var(--color-faint)',
  markerUnits: 'userSpaceOnUse',
  width: 20,
  height: 20,
};
const FIT = { maxZoom: 1, padding: { x: '64px', y: '24px' } } as const;

export function GraphLegend(): ReactNode {
  const t = useTranslations('dependencies.kind');
  return (
    <ul className="flex gap-4 text-xs text-muted">
      {(['declared', 'inferred', 'manual'] as const).map((kind) => (
        <li key={kind} className="flex items-center gap-1.5">
          <svg aria-hidden width="24" height="2">
            <path
              d="M0 1H24"
              stroke="currentColor"
              strokeWidth="1.5"
              strokeDasharray={DASHES[kind]}
            />
          </svg>
          {t(kind)}
        </li>
      ))}
    </ul>
  );
}

export function GraphView({
  nodes,
  links,
  height,
}: {
  nodes: GraphNode[];
  links: GraphLink[];
  height: number;
}): ReactNode {
  const t = useTranslations('dependencies.graph');
  const router = useRouter();
  // As the server draws it, it has no lines and is not fitted.
  const [drawn, setDrawn] = useState(false);
  return (
    <div
      className={clsx(!drawn && 'opacity-0')}
      style={{ height: `clamp(12rem, ${height + 64}px, 70vh)` }}
    >
      <ReactFlow<Node<GraphNode>, FlowEdge<GraphLink>>
        // A new set of nodes is a new picture, fitted afresh.
        key={nodes.map((node) => node.id).join()}
        aria-label={t('title')}
        nodes={nodes.map((data) => ({
          id: data.id,
          type: 'card',
          position: data.position,
          data,
          ...NODE_SIZE,
        }))}
        edges={links.map((data) => ({
          id: `${data.upstream} ${data.downstream}`,
          type: 'line',
          source: data.upstream,
          target: data.downstream,
          markerEnd: ARROW,
          data,
        }))}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onEdgeClick={(_, { data }) => data?.href && router.push(data.href, { scroll: false })}
        onInit={() => setDrawn(true)}
        fitView
        fitViewOptions={FIT}
        minZoom={0.2}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        preventScrolling={false}
        ariaLabelConfig={{
          'controls.ariaLabel': t('zoom'),
          'controls.zoomIn.ariaLabel': t('zoomIn'),
          'controls.zoomOut.ariaLabel': t('zoomOut'),
          'controls.fitView.ariaLabel': t('fit'),
        }}
        className="bg-transparent! [color-scheme:inherit]! [--xy-attribution-background-color:transparent] [--xy-controls-button-background-color:var(--color-raised)] [--xy-controls-button-border-color:var(--color-line)] [&_.react-flow\_\_attribution_a]:text-faint!"
      >
        <Controls showInteractive={false} fitViewOptions={FIT} />
      </ReactFlow>
    </div>
  );
}
