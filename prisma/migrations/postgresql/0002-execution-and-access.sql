-- AlterTable
ALTER TABLE "Plan" ADD COLUMN     "executing" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "ServerSecret" (
    "name" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "ServerSecret_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignInAttempt" (
    "key" TEXT NOT NULL,
    "points" INTEGER NOT NULL,
    "expire" TIMESTAMP(3),

    CONSTRAINT "SignInAttempt_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Dispatch" (
    "id" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "attempt" INTEGER NOT NULL,
    "turn" INTEGER,
    "planId" TEXT,
    "confirmedIn" INTEGER,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "order" TEXT NOT NULL,
    "baseline" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "message" TEXT,
    "absentSince" TIMESTAMP(3),
    "version" INTEGER NOT NULL,
    "open" BOOLEAN NOT NULL,

    CONSTRAINT "Dispatch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FollowOnRule" (
    "sourceId" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "upstreams" TEXT NOT NULL,
    "names" TEXT NOT NULL,
    "notBefore" TEXT NOT NULL,
    "limit" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "onBy" TEXT,
    "onAt" TIMESTAMP(3),

    CONSTRAINT "FollowOnRule_pkey" PRIMARY KEY ("sourceId","target")
);

-- CreateTable
CREATE TABLE "FollowOnDay" (
    "scope" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "date" TEXT NOT NULL,
    "slot" TIMESTAMP(3),
    "ending" TEXT,
    "setAside" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "FollowOnDay_pkey" PRIMARY KEY ("scope","date","target")
);

-- CreateTable
CREATE TABLE "Notice" (
    "key" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "event" TEXT NOT NULL,
    "dueAt" TIMESTAMP(3),
    "attempts" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Notice_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "Dispatch_scope_open_idx" ON "Dispatch"("scope", "open");

-- CreateIndex
CREATE UNIQUE INDEX "Dispatch_scope_runId_attempt_key" ON "Dispatch"("scope", "runId", "attempt");

-- CreateIndex
CREATE UNIQUE INDEX "Dispatch_scope_turn_key" ON "Dispatch"("scope", "turn");

-- CreateIndex
CREATE INDEX "Notice_dueAt_idx" ON "Notice"("dueAt");
