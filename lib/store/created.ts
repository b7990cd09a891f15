const UNIQUE_VIOLATION = 'P2002';

/** False, with nothing stored, when someone else was first with the same key. */
export async function created(creation: Promise<unknown>): Promise<boolean> {
  try {
    await creation;
    return true;
  } catch (error) {
    if ((error as { code?: string }).code === UNIQUE_VIOLATION) return false;
    throw error;
  }
}
