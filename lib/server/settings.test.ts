import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { parseSettings } from './settings';

const folder = mkdtempSync(path.join(tmpdir(), 'rerunway-settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

function withConfig(text) {
  const file = path.join(folder, 'rerunway.json');
  writeFileSync(file, text);
  return parseSettings({ RERUNWAY_CONFIG: file });
}

it('runs the demo when nothing is set, or is set to nothing', () => {
  expect(parseSettings({ RERUNWAY_SOURCE: '' })).toMatchObject({
    sources: [],
    graceMinutes: 5,
  });
});

it.each([
  ['RERUNWAY_NOW', '2026-06-01 07:00'],
  ['RERUNWAY_STORE', 'mysql://user:secret@host/db'],
  ['RERUNWAY_SOURCE_API', 'scheduler:12345'],
  ['RERUNWAY_LOG', 'loud'],
])('names a bad %s without repeating its value', (name, value) => {
  expect(() => parseSettings({ [name]: value })).toThrow(name);
  expect(() => parseSettings({ [name]: value })).not.toThrow(value);
});

it('keeps a zone that does not exist for the pages to explain', () => {
  expect(parseSettings({ RERUNWAY_ZONE: 'Asia/Beijing' })).toMatchObject({
    zone: null,
    badZone: 'RERUNWAY_ZONE=Asia/Beijing',
  });
});

it('reads a config file as Notepad saves it, with paths relative to the file', () => {
  expect(withConfig('\ufeff{\r\n"scripts": "脚本",\r\n"lookbackDays": 3\r\n}')).toMatchObject({
    scriptsFolder: path.join(folder, '脚本'),
    lookbackDays: 3,
  });
});

it('names a misspelt key in the config file', () => {
  expect(() => withConfig('{"lookback": 3}')).toThrow('lookback');
});
