import type { Engine } from '../../database-url';

/** The columns and indexes of Azkaban's tables that Rerunway relies on, and the blobs beside them. */
export function tableStatements(engine: Engine, version: '3' | '4'): string[] {
  // SQLite would turn a LONGBLOB's declared type into nothing that its driver knows.
  const blob = engine === 'mysql' ? 'LONGBLOB' : 'BLOB';
  const tables = {
    projects: `id INT PRIMARY KEY, name VARCHAR(64) NOT NULL, active BOOLEAN, version INT,
      settings_blob ${blob}`,
    project_flows: `project_id INT, version INT, flow_id VARCHAR(128), encoding_type TINYINT,
      json ${blob}, PRIMARY KEY (project_id, version, flow_id)`,
    project_properties: `project_id INT, version INT, name VARCHAR(255), encoding_type TINYINT,
      property ${blob}, PRIMARY KEY (project_id, version, name)`,
    ...(version === '4' && {
      project_flow_files: `project_id INT, project_version INT, flow_name VARCHAR(128),
        flow_version INT, flow_file ${blob},
        PRIMARY KEY (project_id, project_version, flow_name, flow_version)`,
    }),
    triggers: `trigger_id INT PRIMARY KEY, trigger_source VARCHAR(128), modify_time BIGINT NOT NULL,
      enc_type TINYINT, data ${blob}`,
    execution_flows: `exec_id INT PRIMARY KEY, project_id INT NOT NULL, version INT NOT NULL,
      flow_id VARCHAR(128) NOT NULL, status TINYINT, submit_user VARCHAR(64), submit_time BIGINT,
      update_time BIGINT, start_time BIGINT, end_time BIGINT, enc_type TINYINT, flow_data ${blob}
      ${version === '4' ? ', execution_source VARCHAR(32)' : ''}`,
    execution_jobs: `exec_id INT, flow_id VARCHAR(128), job_id VARCHAR(512), attempt INT,
      start_time BIGINT, end_time BIGINT, status TINYINT, input_params ${blob},
      PRIMARY KEY (exec_id, job_id, flow_id, attempt)`,
  };
  const charset = engine === 'mysql' ? ' CHARSET utf8mb4' : '';
  return [
    ...(engine === 'sqlite' ? ['PRAGMA journal_mode = WAL', 'PRAGMA synchronous = OFF'] : []),
    ...Object.entries(tables).map(([name, body]) => `CREATE TABLE ${name} (${body})${charset}`),
    'CREATE INDEX ex_flows_end_time ON execution_flows (end_time)',
    'CREATE INDEX ex_flows_flows ON execution_flows (project_id, flow_id)',
  ];
}
