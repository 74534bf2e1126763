package referee;

import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.retry.RetryPolicy;
import org.apache.hadoop.net.ConnectTimeoutException;
import org.apache.hadoop.yarn.client.ServerProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEvent;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;

/** The threads of the ApplicationMasterLauncher, on the virtual clock. Hadoop's retry policy says how long each one tries. */
final class Launcher extends ServerProxy {
  private final Run run;
  private final Consumer<AMLauncherEvent> deliver;
  private final RetryPolicy policy;
  private final ArrayDeque<AMLauncherEvent> waiting = new ArrayDeque<>();
  private final long callMs;
  private final long connectTimeoutMs;
  private int idleThreads;

  Launcher(Run run, Configuration conf, Consumer<AMLauncherEvent> deliver) {
    this.run = run;
    this.deliver = deliver;
    policy = createRetryPolicy(conf, YarnConfiguration.CLIENT_NM_CONNECT_MAX_WAIT_MS, YarnConfiguration.DEFAULT_CLIENT_NM_CONNECT_MAX_WAIT_MS,
        YarnConfiguration.CLIENT_NM_CONNECT_RETRY_INTERVAL_MS, YarnConfiguration.DEFAULT_CLIENT_NM_CONNECT_RETRY_INTERVAL_MS);
    callMs = conf.getLong("yarnsim.rm.launcher.call-ms", 0);
    connectTimeoutMs = conf.getLong("ipc.client.connect.timeout", 0);
    idleThreads = conf.getInt(YarnConfiguration.RM_AMLAUNCHER_THREAD_COUNT, YarnConfiguration.DEFAULT_RM_AMLAUNCHER_THREAD_COUNT);
  }

  void handle(AMLauncherEvent event) {
    if (event.getType() == AMLauncherEventType.CLEANUP) {
      deliver.accept(event);
    }
    waiting.add(event);
    assignThreads();
  }

  private void assignThreads() {
    while (idleThreads > 0 && !waiting.isEmpty()) {
      AMLauncherEvent event = waiting.poll();
      idleThreads--;
      if (callMs > 0) {
        after(callMs, () -> connect(event, 0));
      } else {
        connect(event, 0);
      }
    }
  }

  private void connect(AMLauncherEvent event, int retries) {
    Node node = run.nodeOf(event.getAppAttempt().getMasterContainer());
    if (node.isUp()) {
      idleThreads++;
      if (awaitsLaunch(event)) {
        deliver.accept(event);
      }
      return;
    }
    long wastedMs = node.isPoweredOff() ? connectTimeoutMs : 0;
    RetryPolicy.RetryAction action = ask(node.isPoweredOff() ? new ConnectTimeoutException("") : new ConnectException(), retries);
    if (action.action == RetryPolicy.RetryAction.RetryDecision.FAIL) {
      after(wastedMs, () -> giveUp(event));
    } else {
      after(wastedMs + action.delayMillis, () -> connect(event, retries + 1));
    }
  }

  private RetryPolicy.RetryAction ask(IOException failure, int retries) {
    try {
      return policy.shouldRetry(failure, retries, 0, false);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private void giveUp(AMLauncherEvent event) {
    idleThreads++;
    if (awaitsLaunch(event)) {
      RMAppAttempt attempt = event.getAppAttempt();
      run.rm.send(new RMAppAttemptEvent(attempt.getAppAttemptId(), RMAppAttemptEventType.LAUNCH_FAILED, "its node could not be reached"));
    }
  }

  private static boolean awaitsLaunch(AMLauncherEvent event) {
    return event.getType() == AMLauncherEventType.LAUNCH && event.getAppAttempt().getAppAttemptState() == RMAppAttemptState.ALLOCATED;
  }

  private void after(long delayMs, Runnable step) {
    Clock.at(Clock.now + delayMs, Clock.Kind.LIVENESS, Long.MAX_VALUE, () -> {
      step.run();
      assignThreads();
    });
  }
}
