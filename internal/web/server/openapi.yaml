openapi: 3.0.3
info:
  title: The workbench of yarnsim
  version: "1"
  description: >-
    What the page of `yarnsim serve` asks its server. Paths start from the address that the command prints, which ends
    in the secret. A request names no file, address or command. Every refusal is an Error.
servers:
  - url: http://127.0.0.1:{port}/{secret}
    variables:
      port: {default: "8088"}
      secret: {default: SECRET}
paths:
  /api/workbench:
    get:
      summary: What is being worked on, and all its jobs. Poll it for progress.
      operationId: getWorkbench
      responses:
        "200":
          description: The workbench.
          content: {application/json: {schema: {$ref: "#/components/schemas/Workbench"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/check:
    post:
      summary: What is wrong with a draft, and what each queue gets under it. It runs nothing.
      operationId: checkDraft
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Draft"}}}
      responses:
        "200":
          description: The review, also of a draft with mistakes.
          content: {application/json: {schema: {$ref: "#/components/schemas/Review"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/settings:
    post:
      summary: The settings whose key or meaning has all the words of a query, the nearest first, and at most 40.
      operationId: findSettings
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                query: {type: string}
                draft: {$ref: "#/components/schemas/Draft"}
      responses:
        "200":
          description: The settings.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Setting"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/jobs:
    post:
      summary: Start a job. A draft with a mistake gets 422, and a job past the limit gets 429.
      operationId: startJob
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
      responses:
        "202":
          description: The job, which waits or runs.
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/jobs/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: One job.
      operationId: getJob
      responses:
        "200":
          description: The job.
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      summary: Delete a job that has ended, with its folder. One that the workbench or another job rests on gets 409.
      operationId: deleteJob
      responses:
        "204": {description: It is gone.}
        default: {$ref: "#/components/responses/Refusal"}
  /api/jobs/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Stop a job. One that has ended stays as it is.
      operationId: cancelJob
      responses:
        "204": {description: It has been told to stop.}
        default: {$ref: "#/components/responses/Refusal"}
  /api/jobs/{id}/views/{view}:
    parameters:
      - $ref: "#/components/parameters/id"
      - {name: view, in: path, required: true, schema: {$ref: "#/components/schemas/View"}}
    get:
      summary: One of the pages that a job lists under views.
      operationId: getView
      responses:
        "200":
          description: The page.
          content: {application/json: {schema: {$ref: "#/components/schemas/Page"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/jobs/{id}/downloads/{download}:
    parameters:
      - $ref: "#/components/parameters/id"
      - {name: download, in: path, required: true, schema: {$ref: "#/components/schemas/Download"}}
    get:
      summary: One of the files that a job lists under downloads, as an attachment.
      operationId: getDownload
      responses:
        "200":
          description: The file.
          content: {application/octet-stream: {schema: {type: string, format: binary}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/openapi.yaml:
    get:
      summary: This description.
      operationId: getDescription
      responses:
        "200":
          description: The description.
          content: {application/yaml: {schema: {type: object}}}
components:
  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer}}
  responses:
    Refusal:
      description: Why the request was refused.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      additionalProperties: false
      required: [error]
      properties:
        error: {type: string}
    Workbench:
      type: object
      additionalProperties: false
      required: [title, folder, first, draft, schedulers, actions, jobs]
      properties:
        title: {type: string, description: The trace or result that was opened.}
        folder: {type: string, description: Where the jobs are kept.}
        first: {type: integer, description: "The job that shows things as they are: the baseline, or the result that was opened."}
        read_only: {type: string, description: "If set, why nothing can be run, such as that the result's trace is gone."}
        draft: {$ref: "#/components/schemas/Draft"}
        schedulers: {type: array, items: {type: string}}
        actions: {type: array, items: {$ref: "#/components/schemas/Action"}}
        jobs: {type: array, description: The newest first., items: {$ref: "#/components/schemas/Job"}}
    Action:
      type: object
      description: What an event or a fault can do.
      additionalProperties: false
      required: [name, target, takes_value, can_last]
      properties:
        name: {type: string}
        target: {type: string, enum: [nodes, application, other]}
        takes_value: {type: boolean}
        can_last: {type: boolean}
    Draft:
      type: object
      description: >-
        A scenario as it is typed, in the words of the flags and of a scenario file. The scheduler, the settings and the
        nodes are laid over what the workbench was started with, and what is empty stays as it was. Each list stands
        in place of the one that it was started with, which the workbench's own draft holds; a list that is left out stays as it was. An item that is all blank is passed over.
      additionalProperties: false
      properties:
        scheduler: {type: string}
        settings: {type: object, description: "As -D takes them. An empty value takes the setting out.", additionalProperties: {type: string}}
        nodes: {type: string, example: "320"}
        node_memory: {type: string, example: 64GiB}
        node_vcores: {type: string}
        what_if: {type: array, items: {type: string, example: "user=ann: load=1.3"}}
        targets: {type: array, items: {type: string, example: "root.etl: p95(start) < 60s"}}
        timeline:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              at: {type: string, description: "A time since the start, such as 6h, or a time of day if the trace has dates."}
              action: {type: string}
              target: {type: string}
              value: {type: string}
              lasts: {type: string}
        faults:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              action: {type: string}
              target: {type: string}
              value: {type: string}
              every: {type: string}
              lasts: {type: string}
              per: {type: string, description: node or rack.}
              from: {type: string}
              until: {type: string}
    Review:
      type: object
      additionalProperties: false
      required: [ok, findings, scheduler, nodes, cluster, queues, settings]
      properties:
        ok: {type: boolean, description: "No finding is an error. Otherwise the queues and nodes are those without the draft's mistakes, or without the draft."}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        scheduler: {type: string, description: The one in force.}
        nodes: {type: integer}
        cluster: {type: string, description: The nodes in words.}
        nodes_listed: {type: boolean, description: "A list gives their sizes, so a draft can change only their count."}
        racks: {type: array, description: "Some racks, as targets for events.", items: {type: string}}
        queues: {type: array, description: Parents come before their children., items: {$ref: "#/components/schemas/Queue"}}
        settings: {type: array, description: Those that the draft sets., items: {$ref: "#/components/schemas/Setting"}}
    Finding:
      type: object
      additionalProperties: false
      required: [level, message]
      properties:
        level: {type: string, enum: [error, warning, note]}
        message: {type: string}
        field:
          type: string
          description: >-
            Where it belongs: scheduler, nodes, node_memory, node_vcores, settings.KEY (which the draft need not set),
            or a list and a position from 0, such as what_if.0, targets.1, timeline.0 and faults.2. Without one it is of the whole.
        queue: {type: string, description: The queue that it is about.}
    Queue:
      type: object
      description: What a queue really gets in one partition, as `yarnsim check` says.
      additionalProperties: false
      required: [path, parent, partition, leaf, guarantee, maximum, share, settings]
      properties:
        path: {type: string}
        parent: {type: string, description: Empty for the root.}
        partition: {type: string, description: Empty for the default one.}
        subcluster: {type: string}
        leaf: {type: boolean}
        guarantee: {type: string, example: 13.12 TiB}
        maximum: {type: string}
        user_maximum: {type: string}
        ams: {type: integer, description: How many ApplicationMasters can run.}
        share: {type: number, description: "The guarantee of memory, as a share of the root's."}
        was: {type: string, description: "The guarantee without the draft, if that is another."}
        share_form:
          type: string
          enum: [percent, weight, amounts]
          description: >-
            How the first of its settings, which then is its share, is written. Percentages of siblings add up to 100.
            A weight is a number, which ends in w under the Capacity scheduler.
        settings: {type: array, description: Its most used ones., items: {$ref: "#/components/schemas/Setting"}}
    Setting:
      type: object
      additionalProperties: false
      required: [key, name, value, base, default, meaning, status]
      properties:
        key: {type: string, description: "As a draft takes it. A word in angle brackets, or a *, is for the user to fill in."}
        name: {type: string, description: The key without its queue.}
        value: {type: string, description: In force under the draft.}
        base: {type: string, description: In force without the draft.}
        default: {type: string}
        meaning: {type: string, description: Text between backticks is code.}
        status: {type: string, enum: [modelled, approximated, ignored, no-effect, unknown]}
    Order:
      type: object
      description: A run, plan or tune takes a draft. A try takes the job whose result it is to mend, and may name an application or a time.
      additionalProperties: false
      required: [kind]
      properties:
        kind: {type: string, enum: [run, plan, tune, try]}
        name: {type: string, description: "Without one, the job is named after its changes."}
        draft: {$ref: "#/components/schemas/Draft"}
        of: {type: integer}
        app: {type: string}
        from_ms: {type: integer}
        to_ms: {type: integer}
    Job:
      type: object
      additionalProperties: false
      required: [id, kind, name, state, started, draft, views, downloads]
      properties:
        id: {type: integer}
        kind: {type: string, enum: [result, baseline, run, plan, tune, try]}
        name: {type: string}
        state: {type: string, enum: [waiting, running, done, failed, cancelled]}
        progress: {type: number, description: From 0 to 1.}
        doing: {type: string, description: The progress in words.}
        error: {type: string}
        started: {type: string, format: date-time}
        draft: {$ref: "#/components/schemas/Draft"}
        baseline: {type: integer, description: The job that a run is set against.}
        of: {type: integer, description: The job that a try is of.}
        outdated: {type: boolean, description: It was made from other files or flags than the workbench has now.}
        command: {type: string, description: The command line that gives the same answer.}
        targets: {type: string, enum: [met, missed, cannot tell]}
        remedies: {type: array, description: "What a try, plan or tune has found, the best first.", items: {$ref: "#/components/schemas/Remedy"}}
        views: {type: array, description: "The one to show first comes first. A comparison appears once the baseline is done too.", items: {$ref: "#/components/schemas/View"}}
        downloads: {type: array, items: {$ref: "#/components/schemas/Download"}}
    Remedy:
      type: object
      description: Changes to lay over the draft of their job. The what-ifs go after those that it has.
      additionalProperties: false
      required: [text]
      properties:
        text: {type: string}
        settings: {type: object, additionalProperties: {type: string}}
        what_if: {type: array, items: {type: string}}
        nodes: {type: string}
    View:
      type: string
      description: A run against its baseline, a run's own report, what the command line prints, or the patch and the commands to take away.
      enum: [comparison, report, answer, takeaway]
    Download:
      type: string
      enum: [report.html, comparison.html, changes.diff, apply.sh, scenario.yaml]
    Page:
      type: object
      description: A page as a report holds it, whose blocks are for the front end and may change. A finding that proposes changes has them as its remedy.
      required: [title, blocks]
      properties:
        title: {type: string}
        subtitle: {type: string}
        blocks: {type: array, items: {type: object}}
