package referee;

import java.lang.reflect.Field;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.MoveApplicationAcrossQueuesRequest;
import org.apache.hadoop.yarn.api.protocolrecords.UpdateApplicationPriorityRequest;
import org.apache.hadoop.yarn.api.protocolrecords.UpdateApplicationTimeoutsRequest;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ClientRMService;
import org.apache.hadoop.yarn.server.resourcemanager.preprocessor.SubmissionContextPreProcessor;
import org.apache.hadoop.yarn.util.Times;

/** Does what yarn application would. */
final class Operations {
  /** Acts as the user that the event names, or else as the owner. A refusal changes nothing, and is printed. */
  static void act(Run run, Row event) throws Exception {
    App app = run.apps.stream().filter(a -> a.own.text("app_id").equals(event.text("target"))).findFirst().orElseThrow();
    String user = app.own.text("user", "user");
    String argument = "";
    for (String word : event.words("value")) {
      if (word.startsWith("user=")) {
        user = word.substring("user=".length());
      } else {
        argument = word;
      }
    }
    String refusal = App.refusalOf(user, call(run.rm.getClientRMService(), event.text("action"), app, argument));
    System.err.println(Clock.now + " " + event.text("action") + " " + event.text("target") + (refusal == null ? " done" : " refused: " + refusal));
  }

  private static PrivilegedExceptionAction<?> call(ClientRMService service, String action, App app, String argument) {
    return () -> switch (action) {
      case "kill-app" -> service.forceKillApplication(KillApplicationRequest.newInstance(app.id));
      case "move-app" -> service.moveApplicationAcrossQueues(MoveApplicationAcrossQueuesRequest.newInstance(app.id, argument));
      case "set-priority" ->
          service.updateApplicationPriority(UpdateApplicationPriorityRequest.newInstance(app.id, Priority.newInstance(Integer.parseInt(argument))));
      default -> {
        String end = Times.formatISO8601(Hooks.currentTimeMillis() + 1000 * Long.parseLong(argument.replaceFirst("s$", "")));
        yield service.updateApplicationTimeouts(
            UpdateApplicationTimeoutsRequest.newInstance(app.id, new HashMap<>(Map.of(ApplicationTimeoutType.LIFETIME, end))));
      }
    };
  }

  /** Makes a call as if it had come over a connection from a host, which the preprocessor asks for. */
  static <T> T fromHost(Run run, String host, PrivilegedExceptionAction<T> action) throws Exception {
    if (!run.conf.getBoolean(YarnConfiguration.RM_SUBMISSION_PREPROCESSOR_ENABLED, false)) {
      return action.run();
    }
    startPreprocessor(run);
    InetAddress address = InetAddress.getByAddress(host, InetAddress.getLoopbackAddress().getAddress());
    Server.getCurCall().set(new Server.Call(0, 0, null, null, RPC.RpcKind.RPC_PROTOCOL_BUFFER, new byte[0]) {
      @Override
      public InetAddress getHostInetAddress() {
        return address;
      }
    });
    try {
      return action.run();
    } finally {
      Server.getCurCall().remove();
    }
  }

  /** The service would do this when it opens its socket. */
  private static void startPreprocessor(Run run) throws Exception {
    Field field = ClientRMService.class.getDeclaredField("contextPreProcessor");
    field.setAccessible(true);
    if (field.get(run.rm.getClientRMService()) != null) {
      return;
    }
    String key = YarnConfiguration.RM_SUBMISSION_PREPROCESSOR_FILE_PATH;
    Configuration conf = new Configuration(run.conf);
    conf.set(key, Path.of(conf.getResource(conf.get(key)).toURI()).toString());
    SubmissionContextPreProcessor preprocessor = new SubmissionContextPreProcessor();
    preprocessor.start(conf);
    preprocessor.refresh();
    field.set(run.rm.getClientRMService(), preprocessor);
  }
}
