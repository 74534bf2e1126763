package referee;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeImpl;

/** Prints every transition of the ResourceManager's four state machines, as the jars have them. */
final class Tables {
  private Tables() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    Set<String> lines = new TreeSet<>();
    for (Class<?> owner : List.of(RMAppImpl.class, RMAppAttemptImpl.class, RMContainerImpl.class, RMNodeImpl.class)) {
      String machine = owner.getSimpleName().replace("Impl", "");
      Object factory = read(owner, "stateMachineFactory", null);
      for (Map.Entry<?, ?> state : ((Map<?, ?>) read(factory.getClass(), "stateMachineTable", factory)).entrySet()) {
        if (state.getValue() == null) {
          continue;
        }
        for (Map.Entry<?, ?> event : ((Map<?, ?>) state.getValue()).entrySet()) {
          for (Object to : outcomes(event.getValue())) {
            lines.add(machine + " " + state.getKey() + " " + event.getKey() + " " + to);
          }
        }
      }
    }
    lines.forEach(System.out::println);
  }

  private static Collection<?> outcomes(Object arc) throws ReflectiveOperationException {
    if (arc.getClass().getSimpleName().equals("SingleInternalArc")) {
      return List.of(read(arc.getClass(), "postState", arc));
    }
    return (Collection<?>) read(arc.getClass(), "validPostStates", arc);
  }

  private static Object read(Class<?> owner, String name, Object instance) throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(instance);
  }
}
