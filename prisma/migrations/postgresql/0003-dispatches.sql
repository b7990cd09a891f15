-- AlterTable
ALTER TABLE "Plan" ADD COLUMN     "executing" BOOLEAN NOT NULL DEFAULT false;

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

-- CreateIndex
CREATE INDEX "Dispatch_scope_open_idx" ON "Dispatch"("scope", "open");

-- CreateIndex
CREATE UNIQUE INDEX "Dispatch_scope_runId_attempt_key" ON "Dispatch"("scope", "runId", "attempt");

-- CreateIndex
CREATE UNIQUE INDEX "Dispatch_scope_turn_key" ON "Dispatch"("scope", "turn");
