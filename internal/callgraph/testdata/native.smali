# The Java side of native.c.

.class public LListener;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public hear()V
    .registers 4
    return-void # dead
.end method

.class public LLoud;
.super LListener;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, LListener;-><init>()V
    return-void
.end method
.method public hear()V
    .registers 4
    return-void # live
.end method

.class public LProduct;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public use()V
    .registers 4
    return-void
.end method

.class public LMain;
.super Ljava/lang/Object;
.method static native tell(LListener;)V
.end method
.method static native make()LProduct;
.end method
.method static native grow(Ljava/util/List;)V
.end method
.method static growLikewise(Ljava/util/List;)V
    .registers 3
    const/4 v0, 0
    new-instance v1, LListener;
    invoke-interface {p0, v0, v1}, Ljava/util/List;->add(ILjava/lang/Object;)V # virtual: List.add
    return-void
.end method
.method static native absent()V
.end method
.method static native idle()V
.end method
.method static loaded()V
    .registers 4
    return-void # entry: called by a native library
.end method
.method static forgotten()V
    .registers 4
    return-void # dead
.end method
.method public static main([Ljava/lang/String;)V
    .registers 4
    new-instance v0, LLoud;
    invoke-direct {v0}, LLoud;-><init>()V
    invoke-static {v0}, LMain;->tell(LListener;)V
    invoke-static {}, LMain;->make()LProduct;
    move-result-object v0
    invoke-virtual {v0}, LProduct;->use()V # virtual: Product.use
    invoke-static {}, LMain;->absent()V
    const/4 v0, 0
    invoke-static {v0}, LMain;->grow(Ljava/util/List;)V
    return-void
.end method
