import type { NextConfig } from 'next';
import createNextIntlPlugin from 'next-intl/plugin';

const config: NextConfig = {
  serverExternalPackages: [
    '@guanmingchiu/sqlparser-ts',
    '@libsql/client',
    '@prisma/adapter-libsql',
    '@prisma/adapter-mariadb',
    '@prisma/adapter-pg',
    'mariadb',
    'pg',
    'pino',
  ],
  agentRules: false,
  // Nothing may be written inside an installed package.
  images: { unoptimized: true },
  experimental: {
    agentUpgrade: false,
    isrFlushToDisk: false,
    // Loading every page at the start would hold up the first timeline.
    preloadEntriesOnStart: false,
  },
  devIndicators: false,
  poweredByHeader: false,
  headers: async () => [
    {
      source: '/:path*',
      headers: [
        { key: 'X-Content-Type-Options', value: 'nosniff' },
        { key: 'X-Frame-Options', value: 'SAMEORIGIN' },
        { key: 'Referrer-Policy', value: 'same-origin' },
      ],
    },
  ],
};

export default createNextIntlPlugin('./lib/i18n/request.ts')(config);
