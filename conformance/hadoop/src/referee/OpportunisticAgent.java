package referee;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.LinkedHashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Takes chance and hash order out of the allocator of opportunistic containers, and puts its monitor on the virtual clock. */
public final class OpportunisticAgent implements ClassFileTransformer, Opcodes {
  private static final String SELF = "referee/OpportunisticAgent";
  private static long draws;

  public static int nextInt(Object random, int bound) {
    return (int) Long.remainderUnsigned(Hooks.splitMix64(draws++), bound);
  }

  public static Set<Object> newKeySet() {
    return new LinkedHashSet<>();
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
    boolean request = name != null && name.endsWith("/OpportunisticContainerAllocator$EnrichedResourceRequest");
    if (!request && (name == null || !name.endsWith("/NodeQueueLoadMonitor"))) {
      return null;
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    new ClassReader(code).accept(new ClassVisitor(ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
        MethodVisitor out = super.visitMethod(access, method, type, signature, thrown);
        return request ? new SortPlaces(out) : new RedirectMonitor(out);
      }
    }, 0);
    return writer.toByteArray();
  }

  /** Has a request's hosts and racks iterate by name. */
  private static final class SortPlaces extends MethodVisitor {
    SortPlaces(MethodVisitor out) {
      super(ASM9, out);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      super.visitTypeInsn(opcode, sorted(type));
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
      super.visitMethodInsn(opcode, sorted(owner), name, type, isInterface);
    }

    private static String sorted(String type) {
      return type.equals("java/util/HashMap") ? "java/util/TreeMap" : type;
    }
  }

  private static final class RedirectMonitor extends MethodVisitor {
    RedirectMonitor(MethodVisitor out) {
      super(ASM9, out);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
      switch (name) {
        case "nextInt" -> super.visitMethodInsn(INVOKESTATIC, SELF, name, "(Ljava/lang/Object;I)I", false);
        case "newKeySet" -> super.visitMethodInsn(INVOKESTATIC, SELF, name, "()Ljava/util/Set;", false);
        case "scheduleAtFixedRate" -> super.visitMethodInsn(INVOKESTATIC, "referee/Hooks", "monitor", "(Ljava/lang/Object;" + type.substring(1), false);
        default -> super.visitMethodInsn(opcode, owner, name, type, isInterface);
      }
    }
  }
}
