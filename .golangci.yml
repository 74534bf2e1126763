version: "2"
linters:
  default: standard
  enable: [depguard, forbidigo, misspell, unconvert]
  settings:
    misspell:
      locale: ""
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Sleep|After)$
          msg: a run is a pure function of its inputs and seed
        - pattern: ^rand\.(Int|Uint|Float|Perm|Shuffle|Norm|Exp|N$)
          msg: draw from a keyed stream
    depguard:
      rules:
        pure-core:
          files: ["**/sim/**", "**/model/**", "**/schedulers/**", "!$test"]
          deny:
            - {pkg: os, desc: files stay out of the core}
            - {pkg: flag, desc: flags stay out of the core}
            - {pkg: yarnsim/config, desc: imports run one way}
            - {pkg: yarnsim/results, desc: imports run one way}
        kernel:
          files: ["**/sim/**", "!$test"]
          deny:
            - {pkg: yarnsim/, desc: the kernel knows nothing of YARN}
        resource-manager:
          files: ["**/model/rm/**", "!$test"]
          deny:
            - {pkg: yarnsim/model/nm, desc: actors meet only through protocols}
            - {pkg: yarnsim/model/am, desc: actors meet only through protocols}
            - {pkg: yarnsim/schedulers/, desc: the ResourceManager knows no policy}
        other-actors:
          files: ["**/model/nm/**", "**/model/am/**", "!$test"]
          deny:
            - {pkg: yarnsim/model/rm, desc: actors meet only through protocols}
            - {pkg: yarnsim/schedulers, desc: actors meet only through protocols}
        traces:
          files: ["**/traces/**", "!$test"]
          deny:
            - {pkg: yarnsim/model/, desc: traces know nothing of the simulator}
            - {pkg: yarnsim/schedulers, desc: traces know nothing of the simulator}
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^(sim|model|schedulers|results)/
formatters:
  enable: [gofmt]
