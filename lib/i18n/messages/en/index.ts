import access from './access.json';
import airflow from './airflow.json';
import azkaban from './azkaban.json';
import checker from './checker.json';
import common from './common.json';
import dependencies from './dependencies.json';
import execution from './execution.json';
import followOn from './followOn.json';
import forecast from './forecast.json';
import notices from './notices.json';
import plan from './plan.json';
import scaffold from './scaffold.json';
import shell from './shell.json';
import stepFacts from './stepFacts.json';
import today from './today.json';

export const en = {
  access,
  airflow,
  azkaban,
  checker,
  common,
  dependencies,
  execution,
  followOn,
  forecast,
  notices,
  plan,
  scaffold,
  shell,
  stepFacts,
  today,
};
