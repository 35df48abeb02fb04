package libraries;

import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.commons.math3.special.Gamma;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;
import org.apache.commons.math3.transform.*;

/** Calls into Commons Math. The library's own methods that "also" names take the same arguments. */
public class MathCalls {
    private static java.util.Random random;

    public static void reset(int state) { random = new java.util.Random(state); }

    public static double ofDouble() { return 0.1 + 9 * random.nextDouble(); }

    public static double[] ofDoubleArray() {
        double[] values = new double[8];
        for (int i = 0; i < values.length; i++) values[i] = ofDouble();
        return values;
    }

    public static Complex ofComplex() { return new Complex(ofDouble(), ofDouble()); }

    public static MersenneTwister ofMersenneTwister() {
        MersenneTwister twister = new MersenneTwister(random.nextInt());
        if (random.nextBoolean()) twister.nextGaussian();
        return twister;
    }

    /** Now and then it is not square. */
    public static Array2DRowRealMatrix ofArray2DRowRealMatrix() {
        double[][] rows = new double[random.nextInt(4) == 0 ? 7 : 8][];
        for (int i = 0; i < rows.length; i++) rows[i] = ofDoubleArray();
        return new Array2DRowRealMatrix(rows);
    }

    public static LUDecomposition ofLUDecomposition() { return new LUDecomposition(ofArray2DRowRealMatrix().getSubMatrix(0, 4, 0, 4)); }

    // offloadable
    // also: Lorg/apache/commons/math3/special/Gamma;->regularizedGammaP(DD)D
    static double gamma(double a, double x) { return Gamma.regularizedGammaP(a, x); }

    // offloadable
    // also: Lorg/apache/commons/math3/complex/Complex;->divide(Lorg/apache/commons/math3/complex/Complex;)Lorg/apache/commons/math3/complex/Complex;
    static Complex divide(Complex a, Complex b) { return a.divide(b); }

    // offloadable
    // also: Lorg/apache/commons/math3/random/BitsStreamGenerator;->nextGaussian()D
    static double gaussian(MersenneTwister twister) { return twister.nextGaussian(); }

    // offloadable
    // also: Lorg/apache/commons/math3/linear/LUDecomposition;->getDeterminant()D
    static double determinant(LUDecomposition lu) { return lu.getDeterminant(); }

    // offloadable
    // also: Lorg/apache/commons/math3/linear/LUDecomposition;->getL()Lorg/apache/commons/math3/linear/RealMatrix;
    static RealMatrix lower(LUDecomposition lu) { return lu.getL(); }

    // offloadable
    static RealMatrix multiply(Array2DRowRealMatrix a, Array2DRowRealMatrix b) { return a.multiply(b); }

    // offloadable
    static RealMatrix transpose(Array2DRowRealMatrix a) { return a.transpose(); }

    // offloadable
    static void setRow(Array2DRowRealMatrix a, double[] row) { a.setRow(7, row); }

    // offloadable
    static double condition(Array2DRowRealMatrix a) { return new SingularValueDecomposition(a).getConditionNumber(); }

    // offloadable
    static Complex[] spectrum(double[] values) {
        return new FastFourierTransformer(DftNormalization.STANDARD).transform(values, TransformType.FORWARD);
    }

    // offloadable
    static double percentile(double[] values, double p) { return new Percentile().evaluate(values, 10 * p); }
}
