import { expect, test } from 'vitest';
import { parseSettings } from '../settings';
import { parseAccessSettings, requireOwnLauncher } from './access-settings';

const parse = (variables: Record<string, string>) =>
  parseAccessSettings(variables, parseSettings(variables));

const WITH_API = {
  RERUNWAY_SOURCE: 'mysql://reader@db/ds',
  RERUNWAY_SOURCE_API: 'http://ds:12345/dolphinscheduler',
};
const EXECUTING = { ...WITH_API, RERUNWAY_SOURCE_TOKEN: 'token', RERUNWAY_EXECUTE: 'on' };

test.each<[Record<string, string>, boolean]>([
  [{}, false],
  [{ HOST: '::1' }, false],
  [{ HOST: 'localhost', RERUNWAY_URL: 'http://localhost:8080' }, false],
  [WITH_API, false],
  [{ ...EXECUTING, RERUNWAY_NOW: '2026-06-02T07:00:00Z' }, false],
  [EXECUTING, true],
  [{ ...WITH_API, HOST: '0.0.0.0' }, true],
  [{ ...WITH_API, RERUNWAY_URL: 'https://rerunway.example.com/' }, true],
  [{ RERUNWAY_ADMIN_PASSWORD: 'orange tram 47 north' }, true],
  [{ RERUNWAY_API_TOKEN: 'f3b9c0de71a84455bb02' }, true],
])('under %j, sign-in required is %s', (variables, required) => {
  expect(parse(variables).signInRequired).toBe(required);
});

test.each<Record<string, string>>([
  { HOST: '0.0.0.0' },
  { HOST: '::' },
  { RERUNWAY_PROXIES: '1' },
  { HOST: '127.0.0.1.example.com' },
  { HOST: '10.1.2.3', RERUNWAY_SOURCE: WITH_API.RERUNWAY_SOURCE },
  { RERUNWAY_URL: 'https://rerunway.example.com' },
])('%j is refused, since nobody could sign in', (variables) => {
  expect(() => parse(variables)).toThrow(/must sign in.*RERUNWAY_ADMIN_PASSWORD/);
});

test.each([
  ['RERUNWAY_ADMIN_PASSWORD', 'tram47north'],
  ['RERUNWAY_ADMIN_PASSWORD', 'abababababababab'],
  ['RERUNWAY_ADMIN_PASSWORD', 'dolphinscheduler123'],
  ['RERUNWAY_ADMIN_PASSWORD', 'Password123456!'],
  ['RERUNWAY_API_TOKEN', 'f3b9c0de71a8'],
  ['RERUNWAY_API_TOKEN', 'f3b9c0de71a8 4455bb02aa'],
  ['RERUNWAY_URL', 'https://example.org/rerunway'],
])('%s=%s is refused, and not repeated', (name, value) => {
  expect(() => parse({ [name]: value })).toThrow(`${name} must`);
  expect(() => parse({ [name]: value })).not.toThrow(value);
});

test('Next may not serve the app by itself, since it pays no heed to HOST', () => {
  expect(() => requireOwnLauncher({ HOST: '127.0.0.1' })).toThrow('npm start');
  expect(() => requireOwnLauncher({ RERUNWAY_LAUNCHED: '1' })).not.toThrow();
});
