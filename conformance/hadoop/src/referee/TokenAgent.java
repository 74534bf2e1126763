package referee;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Date;
import java.util.TimerTask;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Puts the timers of the ResourceManager's secret managers and token renewer on the virtual clock, for {@link Tokens}. */
public final class TokenAgent implements ClassFileTransformer, Opcodes {
  /** Without it {@link Agent} drops these timers, as it does in every case. */
  static boolean enabled;
  private static int generation;

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
    if (!enabled || name == null || !name.contains("/resourcemanager/security/")) {
      return null;
    }
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(code).accept(new ClassVisitor(ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
        return new MethodVisitor(ASM9, super.visitMethod(access, method, type, signature, thrown)) {
          @Override
          public void visitMethodInsn(int opcode, String owner, String callee, String calleeType, boolean isInterface) {
            if (owner.equals("java/util/Timer") && callee.startsWith("schedule")) {
              super.visitMethodInsn(INVOKESTATIC, "referee/TokenAgent", "schedule", "(Ljava/lang/Object;" + calleeType.substring(1), false);
            } else {
              super.visitMethodInsn(opcode, owner, callee, calleeType, isInterface);
            }
          }
        };
      }
    }, 0);
    return writer.toByteArray();
  }

  /** Ends every timer that has been set, as the death of the process does. */
  static void dropTimers() {
    generation++;
  }

  public static void schedule(Object timer, TimerTask task, Date when) {
    schedule(timer, task, when.getTime() - Hooks.currentTimeMillis());
  }

  public static void schedule(Object timer, TimerTask task, long delay) {
    after(delay, task::run);
  }

  public static void schedule(Object timer, TimerTask task, long delay, long period) {
    after(delay, () -> {
      task.run();
      schedule(timer, task, period, period);
    });
  }

  private static void after(long delay, Clock.Action action) {
    int setIn = generation;
    Clock.at(Clock.now + delay, Clock.Kind.LIVENESS, 0, () -> {
      if (setIn == generation) {
        action.run();
      }
    });
  }
}
